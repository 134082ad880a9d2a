"""NumPy's SGEMM in GFLOP/s, timed as the gate times its own: `python numpy_sgemm.py SIZE BOOST_MS TOTAL_MS`."""

import sys
import time

import numpy as np

size, boost_ms, total_ms = map(int, sys.argv[1:])
a, b, c = np.random.default_rng(1).uniform(-1, 1, (3, size, size)).astype(np.float32)


def work(duration_ms: int) -> float:
    start, count = time.perf_counter(), 0
    while (time.perf_counter() - start) * 1000 < duration_ms:
        np.matmul(a, b, out=c)
        count += 1
    return 2 * size**3 * count / (time.perf_counter() - start) / 1e9


work(boost_ms)
print(work(total_ms - boost_ms))
