"""Prints the figures that a result file holds, worked out apart from tare's importers.

It goes by the file's name, and leans on Python's own csv, json, sqlite3 and statistics. Where a file has raw runs,
the figures come from those and not from its summary. Usage: python3 figures-held.py FILE
"""

import csv
import json
import math
import sqlite3
import sys
from pathlib import Path
from statistics import mean, stdev


def runs(workload, metric, values):
    sd = stdev(values) if len(values) > 1 else None
    return dict(workload=workload, metric=metric, n=len(values), mean=mean(values), sd=sd, values=values)


def summary(workload, metric, average, sd=None, n=None):
    return dict(workload=workload, metric=metric, n=n, mean=average, sd=sd, values=None)


def llama_bench(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        for line in text.splitlines():
            if "±" in line:
                *_, test, rate, _ = (cell.strip() for cell in line.split("|"))
                yield summary(test, "prefill_tps" if test[:2] == "pp" else "decode_tps", *map(float, rate.split("±")))
        return
    if path.suffix == ".sql":
        database = sqlite3.connect(":memory:")
        database.row_factory = sqlite3.Row
        database.executescript(text)
        rows = [dict(row) for row in database.execute("SELECT * FROM llama_bench")]
    elif path.suffix == ".csv":
        rows = csv.DictReader(text.splitlines())
    else:
        rows = json.loads(text) if path.suffix == ".json" else map(json.loads, text.splitlines())
    for row in rows:
        prompt, output, depth = (int(row[key]) for key in ("n_prompt", "n_gen", "n_depth"))
        test = (f"pp{prompt}" if prompt else f"tg{output}") + (f" @ d{depth}" if depth else "")
        metric = "prefill_tps" if prompt else "decode_tps"
        if "samples_ns" in row:
            yield runs(test, metric, [(prompt + output) * 1e9 / ns for ns in row["samples_ns"]])
        else:
            yield summary(test, metric, float(row["avg_ts"]), float(row["stddev_ts"]))


def llama_benchy(path):
    report = json.loads(path.read_bytes())
    for test in report["benchmarks"]:
        load = f" (c{test['concurrency']})" if report["max_concurrency"] > 1 else ""
        pp, tg = f"pp{test['prompt_size']}{load}", f"tg{test['response_size']}{load}"
        for workload, name, key in [(pp, "prefill", "pp"), (tg, "decode", "tg"), (tg, "peak", "peak")]:
            yield runs(workload, f"{name}_tps", test[f"{key}_req_throughput"]["values"])
            if test["concurrency"] > 1:
                yield runs(workload, f"total_{name}_tps", test[f"{key}_throughput"]["values"])
        for metric, key in [("ttft_ms", "e2e_ttft"), ("first_response_ms", "ttfr"), ("estimated_prefill_ms", "est_ppt")]:
            yield runs(pp, metric, test[key]["values"])


def local_llm_bench(path):
    report = json.loads(path.read_bytes())
    scenario, turns = report["meta"]["scenario"], report["results"]
    repeats = [[turn for turn in turns if turn["run"] == run] for run in sorted({turn["run"] for turn in turns})]
    rates = [sum(turn["output_tokens"] for turn in run) / sum(turn["total"] for turn in run) for run in repeats]
    yield runs(scenario, "effective_tps", rates)
    for same in zip(*repeats):
        yield runs(f"{scenario} turn {same[0]['turn']}", "ttft_ms", [turn["ttft"] * 1000 for turn in same])
        yield runs(f"{scenario} turn {same[0]['turn']}", "decode_tps", [turn["gen_tps"] for turn in same])


def guidellm(path):
    for test in json.loads(path.read_bytes())["benchmarks"]:
        strategy = test.get("config", test.get("args"))["strategy"]
        workload = strategy["type_"] + (f"@{strategy['rate']:g}" if "rate" in strategy else "")
        held = {name: split["successful"] for name, split in test["metrics"].items() if "successful" in (split or {})}
        n = held["request_latency"]["count"]
        for metric, key in [("ttft_ms", "time_to_first_token_ms"), ("time_s", "request_latency")]:
            yield summary(workload, metric, held[key]["mean"], math.sqrt(held[key]["variance"] * n / (n - 1)), n)
        yield summary(workload, "inter_token_ms", held["inter_token_latency_ms"]["mean"], n=n)
        yield summary(workload, "decode_tps", 1000 / held["inter_token_latency_ms"]["mean"], n=n)
        yield summary(workload, "total_output_tps", held["output_tokens_per_second"]["mean"], n=1)


def hyperfine(path):
    return [runs(result["command"], "time_s", result["times"]) for result in json.loads(path.read_bytes())["results"]]


READERS = {
    "llama-benchy": llama_benchy,
    "llama-bench": llama_bench,
    "llb-": local_llm_bench,
    "guidellm": guidellm,
    "hyperfine": hyperfine,
}

file = Path(sys.argv[1])
reader = next((read for start, read in READERS.items() if file.name.startswith(start)), None)
if reader is None:
    sys.exit(f"No reader for {file.name}. Add one.")
print(json.dumps(list(reader(file))))
