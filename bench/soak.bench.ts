import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { soak } from '../test/fakes/soak.js'
import type { Row } from './benchmark.js'

const KILLS = 200

export default async function soakBenchmark(): Promise<Row[]> {
  const dir = mkdtempSync(join(tmpdir(), 'tare-soak-'))
  const { kills, runs, trials, faults } = await soak(dir, { kills: KILLS, blocks: 20, seed: 7 })
  for (const fault of faults) console.error(fault)
  if (faults.length === 0) rmSync(dir, { recursive: true })
  return [
    {
      what: 'Lost trials, blocks not counted once, processes left and runs that do not verify',
      measured: `${faults.length} after ${kills} kills (${runs} runs, ${trials} trials)`,
      target: `0 after ${KILLS} kills`,
      met: faults.length === 0 && kills >= KILLS,
    },
  ]
}
