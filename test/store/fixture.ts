import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT, scratch } from '../fakes/cli.js'

export const FIXTURE = join(ROOT, 'test/fixtures/run-format-1')

/** A copy of the stored run that a test may change. */
export function fixtureCopy() {
  const dir = scratch()
  cpSync(FIXTURE, dir, { recursive: true })
  return dir
}
