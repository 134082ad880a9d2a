import { expect, test } from 'vitest'
import { ALPHA, intervalAround, meanEstimate } from '../../src/stats/estimate.js'
import { earlyAlpha, earlyLooks, finalAlpha } from '../../src/stats/looks.js'
import { blocksNeeded, detectableRatio } from '../../src/stats/power.js'
import { normal, seededRandom } from '../../src/stats/random.js'
import { tCritical } from '../../src/stats/student.js'
import { near, oracle } from './oracle.js'

const noise = { pairSd: 0.04, alpha: ALPHA }

test('the detectable ratio is detected in four experiments of five', () => {
  const random = seededRandom('power')
  const effect = Math.log(detectableRatio({ ...noise, blocks: 10 }) ?? Number.NaN)
  const detected = Array.from({ length: 2000 }, () => {
    const logs = Array.from({ length: 10 }, () => effect + noise.pairSd * normal(random))
    return (intervalAround(meanEstimate(logs), ALPHA)?.[0] ?? 0) > 0
  })
  expect(detected.filter(Boolean).length / detected.length).toBeCloseTo(0.8, 1)
})

test.each([0.004, 0.02, -0.03, 0.05])(
  'the blocks needed for %s are the least even count that detects it',
  (logEffect) => {
    const blocks = blocksNeeded({ ...noise, logEffect })
    expect(blocks % 2).toBe(0)
    expect(detectableRatio({ ...noise, blocks })).toBeLessThanOrEqual(Math.exp(Math.abs(logEffect)))
    expect(detectableRatio({ ...noise, blocks: blocks - 2 })).toBeGreaterThan(Math.exp(Math.abs(logEffect)))
  },
)

test('no effect is detectable in two blocks, a huge one needs four, and none needs no end of them', () => {
  expect(detectableRatio({ ...noise, blocks: 2 })).toBeNull()
  expect(blocksNeeded({ ...noise, logEffect: 5 })).toBe(4)
  expect(blocksNeeded({ ...noise, logEffect: 0 })).toBe(Number.POSITIVE_INFINITY)
})

test('the looks of a run share its error rate', () => {
  const { input, expected } = oracle('sequential')
  const blocks = input.maxBlocks
  const looks = earlyLooks(blocks).map((block) => ({ block, alpha: earlyAlpha(blocks) }))
  looks.push({ block: blocks, alpha: finalAlpha({ blocks, stopEarly: true }) })
  expect(looks.map((look) => ({ ...look, t: tCritical(look.alpha, look.block - 1) }))).toEqual(
    expected.schedule.map(({ block, alpha, t }) => ({ block, alpha: near(alpha), t: near(t) })),
  )
})

test('a run with no early look keeps the whole error rate', () => {
  expect([finalAlpha({ blocks: 4, stopEarly: true }), finalAlpha({ blocks: 20, stopEarly: false })]).toEqual([
    0.05, 0.05,
  ])
})

test.each([1e-2, 1e-4, 1e-6])('the critical value at %s matches the closed forms for 1 and 2 degrees', (alpha) => {
  expect(tCritical(alpha, 1)).toEqual(near(1 / Math.tan((Math.PI * alpha) / 2)))
  expect(tCritical(alpha, 2)).toEqual(near((1 - alpha) * Math.sqrt(2 / (alpha * (2 - alpha)))))
})
