import { expect, test } from 'vitest'
import { seededRandom } from '../../src/stats/random.js'
import { shareInterval, shareRatioInterval } from '../../src/stats/shares.js'
import { near } from './oracle.js'

const all = (share: number) => Array(10).fill(share)

test("no successes in ten give Wilson's upper bound, z² / (n + z²)", () => {
  const bound = 1.959964 ** 2 / (10 + 1.959964 ** 2)
  expect(shareInterval(all(0), 0.05)).toEqual([0, near(bound)])
  expect(shareInterval(all(1), 0.05)).toEqual([near(1 - bound), 1])
})

test('a share of zero leaves one end of the ratio open, and two leave both', () => {
  expect(shareRatioInterval(all(0), all(1), 0.05)).toEqual([0, expect.closeTo(0.29, 1)])
  expect(shareRatioInterval(all(0), all(0), 0.05)).toEqual([0, Number.POSITIVE_INFINITY])
})

test('the ratio is covered even when each trial finds all of its facts or none', () => {
  const random = seededRandom('shares')
  const draw = (chance: number) => Array.from({ length: 10 }, () => Number(random() < chance))
  const covered = Array.from({ length: 2000 }, () => shareRatioInterval(draw(0.4), draw(0.8), 0.05)).filter(
    ([low, high]) => low <= 0.5 && 0.5 <= high,
  )
  expect(covered.length / 2000).toBeGreaterThan(0.93)
})
