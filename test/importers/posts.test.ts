import { describe, expect, test } from 'vitest'
import { importText } from '../../src/importers/text.js'
import { decodeText } from '../../src/text/decode.js'
import { loadTest, POSTS, RESULT_FILES, recorded } from './samples.js'

const read = (text: string) => importText(text, 'f')
const lines = (text: string) =>
  read(text).map(({ workload, metric, mean }) => `${workload} ${metric} ${+mean.toFixed(2)}`)
const codes = ({ findings }) => findings.map(({ code }) => code)
const unread = (text: string) => read(text)[0].findings.find(({ code }) => code === 'unread-row')?.message
const TABLE = '| model | fa | test | t/s |\n|---|---|---|---|\n'
const ROW = '| m | 0 | tg128 | 5.0 ± 0.1 |\n'

const aiperf = (test: string) =>
  ['ttft_ms 1200.5', 'decode_tps 25.1', 'inter_token_ms 40', 'time_s 6.2', 'total_output_tps 81.25'].map(
    (figure) => `${test} ${figure}`,
  )
const of = (test: string, ...figures: string[]) => figures.map((figure) => `${test} ${figure}`)

test.each([
  ['json-and-table.md', 'llama-bench', ['pp128 prefill_tps 800.7', 'pp4096 prefill_tps 61.2', 'tg128 decode_tps 9.14']],
  ['decode-at-depth.md', 'llama-bench', ['tg64 @ d128 decode_tps 21.4', 'tg64 @ d2048 decode_tps 18.75']],
  ['regex-after-table.md', 'llama-bench', ['pp512 prefill_tps 72.1', 'tg128 decode_tps 11.02']],
  ['missing-pipe.md', 'llama-bench', ['pp512 prefill_tps 88.31', 'pp1024 prefill_tps 84.06']],
  ['rows-without-header.md', 'llama-bench', ['pp512 prefill_tps 40.77', 'tg128 decode_tps 7.93']],
  ['wrapped-header.md', 'llama-bench', ['pp64 prefill_tps 130.52', 'pp128 prefill_tps 121.09']],
  ['two-rate-columns.md', 'llama-bench', ['pp512 (main) prefill_tps 150.2', 'pp512 (patch) prefill_tps 171.95']],
  [
    'sweep-bench.md',
    'llama-sweep-bench',
    ['pp512 prefill_tps 256', 'tg128 decode_tps 20', 'pp512 @ d512 prefill_tps 250', 'tg128 @ d512 decode_tps 19'],
  ],
  ['ollama-verbose.txt', 'ollama', of('pp30+tg250', 'prefill_tps 100', 'decode_tps 25', 'load_ms 1100')],
  [
    'mlx-generate.txt',
    'mlx_lm.generate',
    of('pp24+tg100', 'prefill_tps 310.5', 'decode_tps 64.25', 'peak_memory_gib 4.19'),
  ],
  ['llama-timings.log', 'llama.cpp', of('pp40+tg100', 'prefill_tps 80', 'decode_tps 12.5', 'load_ms 812')],
  [
    'vllm-console.txt',
    'vllm bench serve',
    of('pp512+tg256', 'ttft_ms 850.25', 'decode_tps 36.36', 'inter_token_ms 27.5', 'total_output_tps 128'),
  ],
  ['aiperf-console.txt', 'aiperf', aiperf('pp512+tg126')],
  ['aiperf.csv', 'aiperf', aiperf('pp512+tg126')],
  ['aiperf.json', 'aiperf', aiperf('pp512+tg126 (c4)')],
  [
    'llmperf.json',
    'llmperf',
    of('pp550+tg140 (c5)', 'ttft_ms 500', 'effective_tps 40.5', 'time_s 3.5', 'total_output_tps 180.5'),
  ],
  [
    'sglang.jsonl',
    'sglang.bench_serving',
    of(
      'pp512+tg128 (c1)',
      'ttft_ms 80.25',
      'decode_tps 64',
      'inter_token_ms 15.63',
      'time_s 1.98',
      'effective_tps 64.5',
    ),
  ],
])('%s gives its figures, and loses nothing.', (name, tool, expected) => {
  expect(lines(POSTS[name])).toEqual(expected)
  for (const result of read(POSTS[name])) {
    expect(result.tool).toBe(tool)
    expect(codes(result)).not.toContain('unread-row')
    expect(codes(result).includes('guessed-columns')).toBe(name === 'rows-without-header.md')
  }
})

test('A before and an after are told apart by table, heading and build, and an sd of 0.00 is a small one.', () => {
  const results = read(POSTS['before-and-after.md'])
  const [before, after] = [
    { table: 1, heading: 'Before', build: '1a2b3c4d (7100)' },
    { table: 2, heading: 'After', build: '5e6f7a8b (7152)' },
  ]
  expect(results).toMatchObject([
    { ...before, workload: 'pp512 (heading=Before)', mean: 200.15, settings: { threads: '8' }, paramsB: 8.03 },
    { ...before, workload: 'tg128 (heading=Before)', mean: 30.2, sd: 0, weightsGb: expect.closeTo(4.918, 3) },
    { ...after, workload: 'pp512 (heading=After)', mean: 301.44, test: 'pp512' },
    { ...after, workload: 'tg128 (heading=After)', mean: 30.61 },
  ])
  expect(results.flatMap(codes)).not.toContain('single-run')
})

test('llama-batched-bench gives totals by the number of streams, with the settings of its banner.', () => {
  const decodes = read(POSTS['batched-bench.md']).filter(({ metric }) => metric === 'total_decode_tps')
  expect(decodes.map(({ workload, mean }) => [workload, mean])).toEqual([
    ['pp512+tg128', 349.55],
    ['pp512+tg128 (c4)', 1000.81],
    ['pp512+tg128 (c16)', 2151.27],
    ['pp512+tg128 (c64)', 5010.66],
  ])
  expect(decodes[0].settings).toMatchObject({ threads: '16', n_ubatch: '512' })
})

test.each([
  [
    'builds',
    `${TABLE}${ROW}build: aaaaaaa (1)\n${TABLE}${ROW}build: bbbbbbb (2)`,
    ['build=aaaaaaa (1)', 'build=bbbbbbb (2)'],
  ],
  ['captions', `Before:\n${TABLE}${ROW}\nAfter:\n${ROW}`, ['heading=Before', 'heading=After']],
  ['tables', `${TABLE}${ROW}\n${TABLE}${ROW}`, ['table=1', 'table=2']],
  ['repeats', TABLE + ROW + ROW, ['repeat=1', 'repeat=2']],
  ['columns of one name', '| test | t/s | t/s |\n|-|-|-|\n| tg128 | 5.0 | 6.0 |', ['column 2', 'column 3']],
  [
    'rows under a header of tests',
    '| | t/s (TG-128) |\n|-|-|\n| a | 5.0 |\n| b | 6.0 |\n| Ratio | 1.2 |',
    ['row=a', 'row=b'],
  ],
])('Equal tests are told apart by their %s.', (_, text, notes) => {
  expect(read(text).map(({ workload }) => workload)).toEqual(notes.map((note) => `tg128 (${note})`))
})

test('The chip, the model and the flags come along from the log and the command above a result.', () => {
  const log = 'llama-cli -m /models/a.gguf -t 4 -fa\n  Device 0: NVIDIA GeForce RTX 4090, compute capability 8.9\n'
  const results = read(`${log}${POSTS['llama-timings.log']}\n## Another box\n${POSTS['llama-timings.log']}`)
  expect(results[0]).toMatchObject({
    model: 'a.gguf',
    chip: 'NVIDIA GeForce RTX 4090',
    settings: { threads: '4', fa: '1' },
  })
  expect(results[3]).toEqual(expect.objectContaining({ model: null, chip: null, settings: {} }))
  const moved = `On an M1:\n${TABLE}${ROW}\nThen I tried my desktop as well.\n${TABLE}${ROW}`
  expect(read(moved)).toMatchObject([{ chip: 'M1' }, { chip: null, heading: null }])
  const under = (heading: string) => read(`## ${heading}\n${TABLE}${ROW}`)[0].chip
  expect(['M2 Max', 'M2 Max vs RTX 4090', '2x RTX 3090'].map(under)).toEqual(['M2 Max', null, null])
})

test.each([
  [
    'prompt eval time =  500.00 ms / 40 tokens ( 12.50 ms per token, 80.00 tokens per second)\n       eval time = 8000.00 ms / 100 tokens ( 80.00 ms per token, 12.50 tokens per second)',
  ],
  [
    '> INFO [ print_timings] prompt eval time = 500,00 ms / 40 tokens (12,50 ms per token, 80,00 tokens per second) | tid="1" | generation eval time = 8000.00 ms / 100 runs (80.00 ms per token, 12.50 tokens per second) | id=0',
  ],
])("llama-server's log gives the same figures in its wrappings: %#", (text) => {
  expect(lines(text)).toEqual(of('pp40+tg100', 'prefill_tps 80', 'decode_tps 12.5'))
})

test('A table made by hand gives its rates, and no phase that it does not name.', () => {
  const text = '| quant | PP t/s | main (t/s) |\n|---|---|---|\n| Q4_0 | 200.5 | 20.5 |'
  expect(lines(text)).toEqual(['null prefill_tps 200.5', '(main) unnamed_tps 20.5'])
  expect(codes(read(text)[0])).toContain('guessed-columns')
})

describe('One bad entry costs that entry, with a finding:', () => {
  test.each([
    ['| m | 1 | tg128 | fast |', 'f:4: "fast" is not a figure'],
    ['| m | 1 | tg128 | nan |', 'f:4: There is no rate'],
    ['| m | 1 | speed | 5.0 ± 0.1 |', 'f:4: "speed" is not a test'],
    ['| m | 1 | tg128 |', 'f:4: This row has no rate'],
  ])('%s', (row, message) => {
    const text = `${TABLE}${ROW}${row}\n| m | 0 | pp512 | 50.0 ± 0.1 |`
    expect([lines(text), unread(text)]).toEqual([
      ['tg128 decode_tps 5', 'pp512 prefill_tps 50'],
      expect.stringContaining(message),
    ])
  })

  test.each([
    ['llama-bench.json', /"avg_ts": [\d.]+/, '"avg_ts": null', 1],
    ['llama-bench.jsonl', /"n_gen": \d+/, '"n_gen": null', 1],
    ['llama-bench.csv', '"2048",', '', 1],
    ['llama-benchy.csv', 'pp8', 'x', 4],
    ['hyperfine-sleep.json', /"command": "[^"]*"/, '"command": null', 1],
  ])('%s', (name, old, damaged, lost) => {
    const text = recorded(name).replace(old, damaged)
    expect([read(text).length, unread(text)]).toEqual([
      read(recorded(name)).length - lost,
      expect.stringMatching(/^f:\d/),
    ])
  })

  test.each([
    ['aiperf.json', '1200.5', 'time_to_first_token'],
    ['sglang.jsonl', '64.5', 'output_throughput'],
    ['llmperf.json', '180.5', 'mean_output_throughput'],
  ])('a null in %s', (name, figure, key) => {
    const text = POSTS[name].replace(figure, 'null')
    expect([read(text).length, unread(text)]).toEqual([read(POSTS[name]).length - 1, expect.stringContaining(key)])
  })

  test('a lost turn does not leave its run to pass for a whole one', () => {
    const results = read(RESULT_FILES['local-llm-bench.json'].replace('"ttft": 1,', '"ttft": null,'))
    expect(results.map(({ workload }) => workload)).toEqual(['help turn 2', 'help turn 2'])
  })
})

test('Drafted tokens and cached prompts each get a finding.', () => {
  const vllm = '{"completed": 9, "output_throughput": 400, "spec_decode_acceptance_length": 2.4}'
  for (const text of [vllm, POSTS['sglang.jsonl']]) expect(codes(read(text)[0])).toContain('speculative')
  const cached = (tokens: number) =>
    codes(
      read(
        loadTest('new').replaceAll('"request_latency": 1\n', `"prompt_tokens": 500, "cached_tokens": ${tokens}\n`),
      )[0],
    )
  expect([400, 5].map((tokens) => cached(tokens).includes('cached-prompts'))).toEqual([true, false])
})

test("AIPerf's population sd is converted; its aggregate and its records give runs and requests.", () => {
  expect(read(POSTS['aiperf-console.txt'])[0]).toMatchObject({
    model: 'org/small',
    n: 10,
    sd: expect.closeTo(316.23, 2),
  })
  const metrics = { time_to_first_token_avg: { mean: 50, std: 2, unit: 'ms' } }
  expect(read(JSON.stringify({ metadata: { num_successful_runs: 5 }, metrics }))).toMatchObject([
    { n: 5, mean: 50, sd: 2 },
  ])
  const record = (value: number, error = null) =>
    JSON.stringify({ metadata: { x_request_id: 'a' }, metrics: { time_to_first_token: { value, unit: 'ms' } }, error })
  const [ttft] = read([record(10), record(30), record(1, { code: 499 })].join('\n'))
  expect(ttft).toMatchObject({
    values: [10, 30],
    findings: expect.arrayContaining([expect.objectContaining({ message: expect.stringContaining('1 of 3') })]),
  })
})

test('A stray zero byte far down a post does not cost the post.', () => {
  const bytes = Buffer.from(`${'Words.\n'.repeat(2000)}-ub 2048 \0\0 -fa\n${TABLE}${ROW}`)
  expect(lines(decodeText(bytes, 'f'))).toEqual(['tg128 decode_tps 5'])
})

test('A file with more than a million rows is refused.', () => {
  const csv = `n_prompt,n_gen,avg_ts\n${'0,1,5\n'.repeat(1_000_001)}`
  expect(() => read(csv)).toThrow('over the limit of 1000000 lines')
})

test('In a table with no pipes at its sides, a row may begin or end with an empty cell.', () => {
  const table = 'cache | Tokens/Second (Eval) | Notes\n-- | -- | --\nq8 | 1.68 | \n | 2.18 | slow\nq4 | 2.5 | odd\n'
  expect(read(table).map(({ metric, mean, settings }) => [metric, mean, settings.cache])).toEqual([
    ['decode_tps', 1.68, 'q8'],
    ['decode_tps', 2.18, ''],
    ['decode_tps', 2.5, 'q4'],
  ])
  expect(unread(table)).toBeUndefined()
})

test("Numbered columns are rates only under a phase's caption, and their numbers are not taken for lengths.", () => {
  const sweep = (caption) => `### ${caption}\n| backend | 1 | 64 |\n|---|---|---|\n| hip | 47.5 | 498.7 |\n`
  const all = read(sweep('PP VRAM') + sweep('PP sweep') + sweep('TG sweep'))
  expect(all.map(({ metric, test, column, mean }) => [metric, test, column, mean])).toEqual([
    ['prefill_tps', null, '1', 47.5],
    ['prefill_tps', null, '64', 498.7],
    ['decode_tps', null, '1', 47.5],
    ['decode_tps', null, '64', 498.7],
  ])
})
