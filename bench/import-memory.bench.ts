import { spawnSync } from 'node:child_process'
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Benchmark, Row } from './benchmark.js'

const FILE_MB = 100
const TARGET_MB = 500
const CLI = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url))
/** Loaded before the command line, to report the process's own peak as it ends. */
const REPORTER = `data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))`

const fixture = (path: string): string => readFileSync(new URL(`../test/fixtures/${path}`, import.meta.url), 'utf8')
const headed = (path: string, lines: number): [string, string] => {
  const all = fixture(path).split(/\r?\n/)
  return [`${all.slice(0, lines).join('\n')}\n`, `${all[lines]}\n`]
}
const LOG = 'slot update_slots: id  0 | task 7 | prompt processing progress, n_past = 2048, n_tokens = 2048\n'
const RATE = /\b\d{3}\.\d{2}(?=\d{4}| ±)/g
const REQUEST = `[${Array(200).fill('0.012345678901234').join(', ')}], `

/** What comes first, what is repeated to fill the file, and what comes last. */
const FILES: Record<string, [string, string, string?]> = {
  'A post above a long log': [fixture('posts/before-and-after.md'), LOG],
  "A server's log of replies": ['', fixture('posts/llama-timings.log') + LOG.repeat(40)],
  "llama-bench's JSON Lines": ['', fixture('results/llama-bench.jsonl')],
  "llama-bench's CSV": headed('results/llama-bench.csv', 1),
  "llama-bench's table": headed('results/llama-bench.md', 2),
  "vLLM's JSON with every gap": [
    '{"completed": 9, "request_rate": Infinity, "output_throughput": 400, "itls": [',
    REQUEST,
    '[]]}',
  ],
}

const benchmark: Benchmark = async () => {
  const dir = mkdtempSync(join(tmpdir(), 'tare-import-'))
  try {
    return Object.entries(FILES).flatMap(([what, [head, body, tail = '']]) => {
      const file = join(dir, 'results.txt')
      const megabyte = body.repeat(Math.ceil(1e6 / body.length))
      writeFileSync(file, head)
      for (let written = 0; written < FILE_MB; written++) appendFileSync(file, withOtherRates(megabyte))
      appendFileSync(file, tail)
      return [measured(`${what}, ${FILE_MB} MB`, file)]
    })
  } finally {
    rmSync(dir, { recursive: true })
  }
}

/** Rows that were all alike would share their memory, and flatter the figure. */
function withOtherRates(text: string): string {
  return text.replace(RATE, () => (100 + Math.random() * 899).toFixed(2))
}

function measured(what: string, file: string): Row {
  const startMs = performance.now()
  const { status, stderr } = spawnSync(process.execPath, ['--import', REPORTER, CLI, 'import', file, '--json'], {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  })
  const peakMb = (Number(/^peak (\d+)/m.exec(stderr)?.[1]) * 1024) / 1e6
  const outcome = status === 0 ? `in ${((performance.now() - startMs) / 1000).toFixed(0)} s` : 'and it failed'
  const met = status === 0 && peakMb < TARGET_MB
  return { what, measured: `${peakMb.toFixed(0)} MB ${outcome}`, target: `under ${TARGET_MB} MB`, met }
}

export default benchmark
