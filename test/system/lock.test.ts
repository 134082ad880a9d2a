import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { watchForSleep } from '../../src/system/awake.js'
import { assertRoom } from '../../src/system/disk.js'
import { withRunLock } from '../../src/system/lock.js'
import { scratch } from '../fakes/cli.js'

test.each([
  ['whose process id now belongs to another program', JSON.stringify({ pid: process.pid, since: '1', what: 'old' })],
  ['that is damaged', '{'],
])('a lock %s goes to exactly one of many takers', async (_, stale) => {
  vi.stubEnv('TARE_HOME', scratch())
  writeFileSync(join(process.env.TARE_HOME, 'run.lock'), stale)
  let turnedAway = 0
  const hold = async () => {
    while (turnedAway < 7) await sleep(5)
    return 'held'
  }
  const take = () => withRunLock('a test', hold).catch(({ kind }) => ++turnedAway && kind)
  expect((await Promise.all(Array.from({ length: 8 }, take))).sort()).toEqual(['held', ...Array(7).fill('unfinished')])
  expect(await withRunLock('the next', async () => 'free')).toBe('free')
})

test('a disk without room is refused, with both sizes', () => {
  expect(() => assertRoom(join(scratch(), 'not', 'yet'), 2 ** 60)).toThrow(/has \d+ MiB free, and this run needs/)
})

test('a jump of the wall clock between beats is sleep, and steady time is not', () => {
  vi.useFakeTimers()
  const watch = watchForSleep()
  vi.advanceTimersByTime(60_000)
  expect(watch.sleptMs()).toBe(0)
  vi.setSystemTime(Date.now() + 300_000)
  expect(watch.sleptMs()).toBe(300_000)
  watch.stop()
  vi.useRealTimers()
})
