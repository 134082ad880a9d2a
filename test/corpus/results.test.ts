import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { expectFiguresHeld } from './figures-held.js'

if (!process.env.TARE_CORPUS) throw new Error('Set TARE_CORPUS to the folder that holds results/.')
const RESULTS = join(process.env.TARE_CORPUS, 'results')

const TOOLS = [
  ['llama-benchy', 'llama-benchy'],
  ['llama-bench', 'llama-bench'],
  ['llb-', 'local-llm-bench'],
  ['guidellm', 'guidellm'],
  ['hyperfine', 'hyperfine'],
]
/** Every other file must be free of warnings, but for those about single runs. */
const WARNINGS = {
  'llama-benchy-0.2-sample.json': ['concurrent-load'],
  'llb-qwen3-30b-ops-ollama.json': ['reasoning-text'],
  'llb-qwen35-prefill-omlx-cachehit.json': ['cache-hit'],
}
const files = readdirSync(RESULTS)

test('The corpus has files of every tool, and those with a known fault.', () => {
  for (const [start] of TOOLS) expect(files).toContainEqual(expect.stringMatching(`^${start}`))
  expect(files).toEqual(expect.arrayContaining(Object.keys(WARNINGS)))
})

test.each(files)('%s imports to the figures that it holds.', async (name) => {
  const results = await expectFiguresHeld(join(RESULTS, name))
  expect([...new Set(results.map(({ tool }) => tool))]).toEqual([TOOLS.find(([start]) => name.startsWith(start))[1]])
  const warnings = results
    .flatMap(({ findings }) => findings)
    .filter(({ severity, code }) => severity !== 'note' && code !== 'single-run')
  expect([...new Set(warnings.map(({ code }) => code))]).toEqual(WARNINGS[name] ?? [])
})
