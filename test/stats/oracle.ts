import { readFileSync } from 'node:fs'
import { expect } from 'vitest'

const { cases } = JSON.parse(readFileSync(new URL('../fixtures/oracle.json', import.meta.url), 'utf8'))

/** A worked case, computed with SciPy and statsmodels. */
export function oracle(id: string) {
  return cases.find((one: { id: string }) => one.id === id)
}

/** Matches a figure of the oracle, which has seven significant digits. */
export function near(expected: number | null) {
  return expected === null ? null : expect.closeTo(expected, -Math.log10(2e-5 * Math.abs(expected)))
}

export function nearInterval({ lo, hi }: { lo: number | null; hi: number | null }) {
  return lo === null ? null : [near(lo), near(hi)]
}
