import { expect, test } from 'vitest'
import { coverage, EQUAL_ARMS, falseWinners, MACHINES, type MachineName, sequentialCoverage } from './simulations.js'

/** So few experiments wander: this is three standard errors of a 5% rate. The benchmark holds the exact targets. */
const slack = (experiments: number) => 3 * Math.sqrt((0.05 * 0.95) / experiments)

test('the interval holds the true ratio on each machine, and in at least 93% of all nights', () => {
  const covered = (Object.keys(MACHINES) as MachineName[]).map((machine) => coverage(machine, 6, 300))
  expect(Math.min(...covered)).toBeGreaterThan(0.95 - slack(300))
  expect(covered.reduce((sum, share) => sum + share) / covered.length).toBeGreaterThanOrEqual(0.93)
})

test('one arm after the other is sound on a steady machine, and misses on one that heats up', () => {
  expect(sequentialCoverage('plain noise', 6, 4000)).toBeGreaterThanOrEqual(0.93)
  expect(sequentialCoverage('thermal decay', 6, 4000)).toBeLessThan(0.2)
})

// Looking without paying for it gives about 18% here, and ignoring the family 65%.
test.each(Object.keys(EQUAL_ARMS) as (keyof typeof EQUAL_ARMS)[])('equal arms rarely get a winner with %s', (name) => {
  expect(falseWinners(name, 200)).toBeLessThan(0.05 + slack(200))
})
