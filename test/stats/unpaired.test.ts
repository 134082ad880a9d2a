import { expect, test } from 'vitest'
import { ALPHA, type Estimate, ratioInterval } from '../../src/stats/estimate.js'
import { logSample, logSampleOfSummary, unpairedEstimate } from '../../src/stats/unpaired.js'
import { near, nearInterval, oracle } from './oracle.js'

function expectLike(
  estimate: Estimate,
  expected: { ratio: number; se?: number; lo: number | null; hi: number | null },
) {
  expect([Math.exp(estimate.center), estimate.se]).toEqual([near(expected.ratio), near(expected.se ?? null)])
  expect(ratioInterval(estimate, ALPHA)).toEqual(nearInterval(expected))
}

test.each([
  ['runSd=0', { hiddenSd: 0 }],
  ['runSd=0.05', {}],
])("published summaries give Welch's interval with %s", (name, options) => {
  const { input, expected } = oracle('unpaired-summaries')
  const estimate = unpairedEstimate(logSampleOfSummary(input.a), logSampleOfSummary(input.b), options)
  expectLike(estimate, expected[name])
  expect(estimate).toMatchObject({ df: near(expected[name].df), noise: 'both' })
})

test('one run against one has no interval until a run-to-run sd is declared', () => {
  const { input, expected } = oracle('m3-ultra-post')
  const [mlx, llama] = [input.decode['mlx-lm'], logSample(input.decode['llama.cpp'])]
  const [first, declared] = [logSample(mlx.slice(0, 1)), { runSd: expected.worstSpreadSd }]
  expect(unpairedEstimate(first, llama).noise).toBe('none')
  expectLike(unpairedEstimate(first, llama), expected.published)
  expectLike(unpairedEstimate(first, llama, declared), expected.publishedWithWorstSpreadSd)
  expectLike(unpairedEstimate(logSample(mlx), llama, declared), expected.decodeWithWorstSpreadSd)
})

test('a repeated arm lends its noise to a single run, on either side', () => {
  const { input, expected } = oracle('m3-ultra-post')
  const [mlx, llama] = [logSample(input.decode['mlx-lm']), logSample(input.decode['llama.cpp'])]
  expect(mlx.sd).toEqual(near(expected.decodeRunSd))
  expect(unpairedEstimate(llama, mlx)).toMatchObject({ se: near(expected.decode.se), df: 2, noise: 'borrowed' })
})

test('repeats that are all equal give no interval, unless the hidden noise does', () => {
  const [same, other] = [logSample([5, 5, 5]), logSample([6, 6, 6])]
  expect(unpairedEstimate(same, logSample([6])).se).toBeNull()
  expect(ratioInterval(unpairedEstimate(same, other), ALPHA)).toEqual([near(0.725488), near(0.95721)])
})
