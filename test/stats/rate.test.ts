import { expect, test } from 'vitest'
import { percentile, supportedPercentile } from '../../src/stats/percentile.js'
import { streamRate } from '../../src/stats/rate.js'
import { near, oracle } from './oracle.js'

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index)
const rateOf = (atMs: number[]) => streamRate(atMs, Array(atMs.length).fill(1))

test("the rate leaves out the first chunk's tokens, and a steady slowdown shows as sag", () => {
  const { input, expected } = oracle('decode-rate')
  const atMs = input.chunkSeconds.map((seconds: number) => 1000 * seconds)
  const { rate, slope, sag, uneven, slowing } = expected
  expect(streamRate(atMs, input.chunkTokens)).toEqual({
    rate: near(rate),
    slope: near(slope),
    sag: near(sag),
    uneven,
    slowing,
  })
  const gaps = input.chunkSeconds.slice(1).map((seconds: number, index: number) => seconds - input.chunkSeconds[index])
  expect([percentile(gaps, 0.5), percentile(gaps, 0.95)]).toEqual([
    near(expected.chunkGapP50),
    near(expected.chunkGapP95),
  ])
})

test('a stream with one chunk, or with no time between its chunks, has no rate', () => {
  expect([rateOf([]), rateOf([5]), rateOf([5, 5, 5])]).toEqual([null, null, null])
  expect(rateOf([0, 20])).toMatchObject({ rate: 50, sag: null })
})

test('a stall is flagged as uneven, but only from 128 tokens', () => {
  const stalled = (tokens: number) => upTo(tokens).map((index) => 1e9 + 10 * index + (index > tokens / 2 ? 500 : 0))
  expect(rateOf(stalled(128))).toMatchObject({ uneven: true, slowing: false })
  expect(rateOf(stalled(127))).toMatchObject({ uneven: false })
  expect(rateOf(upTo(256).map((index) => 1e9 + 10 * index))).toMatchObject({ slope: near(100), uneven: false })
})

test.each([
  [0.5, 10],
  [0.95, 100],
  [0.99, 500],
])('the percentile %s needs %s values', (p, count) => {
  expect(supportedPercentile(upTo(count - 1), p)).toBeNull()
  expect(supportedPercentile(upTo(count).reverse(), p)).toBeCloseTo(p * (count - 1))
})
