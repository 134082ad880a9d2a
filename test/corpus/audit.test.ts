import { writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { audit } from '../../src/index.js'
import { scratch } from '../fakes/cli.js'

const evidenceIn = (name) => ({ file: resolve(process.env.TARE_CORPUS, 'results', `llb-${name}.json`) })

test.each([
  [
    { ratio: 0.63 },
    ['qwen3-30b-ops-ollama', 'qwen3-30b-ops-lmstudio-gguf'],
    'unsupported: unreplicated different-model',
  ],
  [{ ratio: 'equivalent' }, ['qwen3-30b-ops-lmstudio-gguf', 'qwen3-30b-ops-llama-server'], 'unsupported: unreplicated'],
  [{ value: '38.0' }, ['qwen3-30b-ops-omlx'], 'retract: misreported'],
  [{ value: 33.2 }, ['qwen3-30b-ops-omlx'], 'unsupported: unreplicated'],
  [{ value: 27.8 }, ['qwen35-prefill-omlx-cachehit'], 'retract: invalid-evidence'],
])('%j on the files %j is ruled on from the files alone', async (figure, [arm, baseline], expected) => {
  const dir = scratch()
  const evidence = Object.fromEntries([arm, baseline].filter(Boolean).map((name) => [name, evidenceIn(name)]))
  const claims = [{ id: 'c', statement: 's', metric: 'effective_tps', arm, baseline, evidence, ...figure }]
  writeFileSync(join(dir, 'claims.yaml'), stringify({ version: 1, claims }))
  const [{ ruling, reasons }] = (await audit(join(dir, 'claims.yaml'), { ledger: join(dir, 'ledger.duckdb') })).claims
  expect(`${ruling}: ${reasons.map(({ code }) => code).join(' ')}`).toBe(expected)
})
