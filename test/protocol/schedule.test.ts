import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseProtocol } from '../../src/protocol/parse.js'
import { armOrders, buildSchedule } from '../../src/protocol/schedule.js'
import { seededRandom } from '../../src/stats/random.js'
import { EVERY_KEY } from './samples.js'

const SEEDED = { seed: 20260830, numRuns: 200 }
const armCounts = fc.integer({ min: 2, max: 9 })
const names = (count: number) => Array.from({ length: count }, (_, index) => `arm${index}`)
const orders = (arms: number, blocks: number, seed: number) =>
  armOrders(names(arms), blocks, seededRandom(seed, 'test'))

function tally(items: string[]) {
  const counts = new Map<string, number>()
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1)
  return [...counts.values()]
}

test('Every block visits each arm once, and every second block mirrors the one before.', () => {
  const property = fc.property(
    fc.integer({ min: 1, max: 9 }),
    fc.integer({ min: 1, max: 40 }),
    fc.integer(),
    (...given) => {
      const all = orders(...given)
      expect(all.map((order) => order.toSorted())).toEqual(Array(given[1]).fill(names(given[0])))
      for (let block = 1; block < all.length; block += 2) expect(all[block]).toEqual(all[block - 1].toReversed())
    },
  )
  fc.assert(property, SEEDED)
})

test('Over an even number of blocks, all arms have the same mean time, so a steady drift cancels.', () => {
  const property = fc.property(armCounts, fc.integer({ min: 1, max: 20 }), fc.integer(), (arms, pairs, seed) => {
    const visits = orders(arms, 2 * pairs, seed).flat()
    const times = names(arms).map((arm) => visits.reduce((sum, name, time) => sum + (name === arm ? time : 0), 0))
    expect(new Set(times).size).toBe(1)
  })
  fc.assert(property, SEEDED)
})

test('Over whole cycles, each arm takes each place, and follows each other arm, equally often.', () => {
  const property = fc.property(armCounts, fc.integer({ min: 1, max: 3 }), fc.integer(), (arms, cycles, seed) => {
    const blocks = cycles * (arms % 2 === 0 ? arms : 2 * arms)
    const all = orders(arms, blocks, seed)
    const places = all.flatMap((order) => order.map((arm, place) => `${arm} at ${place}`))
    const neighbours = all.flatMap((order) => order.slice(1).map((arm, place) => `${arm} after ${order[place]}`))
    expect(tally(places)).toEqual(Array(arms * arms).fill(blocks / arms))
    expect(tally(neighbours)).toEqual(Array(arms * (arms - 1)).fill(blocks / arms))
  })
  fc.assert(property, SEEDED)
})

test('No arm is favoured for the first place.', () => {
  const firsts = tally(Array.from({ length: 900 }, (_, seed) => orders(3, 1, seed)[0][0]))
  expect(firsts).toHaveLength(3)
  for (const count of firsts) expect(Math.abs(count - 300)).toBeLessThan(50)
})

test('The seed fixes the order of arms and of points.', () => {
  const protocol = parseProtocol(EVERY_KEY, 'p.yaml')
  const schedule = buildSchedule(protocol, 7)
  expect(buildSchedule(protocol, 7)).toEqual(schedule)
  expect(buildSchedule(protocol, 8)).not.toEqual(schedule)
  expect(schedule.map(({ block }) => block)).toEqual(Array.from({ length: 12 }, (_, index) => index + 1))
  expect(tally(schedule.map(({ points }) => points[0]))).toEqual(Array(6).fill(2))
})
