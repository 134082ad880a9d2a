import jStat from 'jstat'
import { percentile } from './percentile.js'

/** `NaN` for no values. */
export function mean(values: readonly number[]): number {
  return jStat.mean(values)
}

/** With the divisor n − 1; `NaN` for fewer than two values. */
export function sampleSd(values: readonly number[]): number {
  return values.length < 2 ? Number.NaN : jStat.stdev(values, true)
}

export function sampleCovariance(first: readonly number[], second: readonly number[]): number {
  return jStat.covariance(first, second)
}

/** `NaN` for no values. */
export function median(values: ArrayLike<number>): number {
  return percentile(values, 0.5)
}
