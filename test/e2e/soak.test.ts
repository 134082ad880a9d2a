import { expect, test } from 'vitest'
import { scratch } from '../fakes/cli.js'
import { soak } from '../fakes/soak.js'

test('a run that is killed at random moments loses no trial, counts each block once and verifies', async () => {
  expect(await soak(scratch(), { kills: 5, blocks: 8, seed: 1 })).toMatchObject({ kills: 5, faults: [] })
})
