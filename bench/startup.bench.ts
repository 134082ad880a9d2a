import { fileURLToPath } from 'node:url'
import { execa } from 'execa'
import { median } from '../src/stats/summary.js'
import type { Benchmark } from './benchmark.js'

const ROUNDS = 15
const TARGET_S = 0.3
const inRepository = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url))
const MAIN = inRepository('dist/cli/main.js')

const COMMANDS = {
  'tare --help': [MAIN, '--help'],
  'tare plan': [MAIN, 'plan', inRepository('test/fixtures/run-format-1/protocol/fixture.yaml')],
}

async function seconds(args: string[]): Promise<number> {
  return (await execa(process.execPath, args)).durationMs / 1000
}

/** Each command is timed straight after a bare `node`, and the median of the differences is taken. */
const startup: Benchmark = async () => {
  const pairs = new Map(Object.keys(COMMANDS).map((name): [string, [number, number][]] => [name, []]))
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, args] of Object.entries(COMMANDS)) {
      pairs.get(name)?.push([await seconds(['--eval', '']), await seconds(args)])
    }
  }
  return [...pairs].map(([name, times]) => {
    const overS = median(times.map(([bare, own]) => own - bare))
    const bareS = median(times.map(([bare]) => bare))
    return {
      what: `\`${name}\`, over bare \`node\``,
      measured: `${overS.toFixed(3)} s (bare: ${bareS.toFixed(3)} s)`,
      target: `at most ${TARGET_S} s`,
      met: overS <= TARGET_S,
    }
  })
}

export default startup
