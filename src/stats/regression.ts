import { type Estimate, NO_SPREAD } from './estimate.js'
import { mean, sampleCovariance, sampleSd } from './summary.js'

export type Line = { intercept: Estimate; slope: Estimate }

/** Least squares of `ys` on `xs`; `null` with fewer than three points, or when `xs` does not vary. */
export function fitLine(xs: readonly number[], ys: readonly number[]): Line | null {
  const count = xs.length
  const sxx = sampleCovariance(xs, xs) * (count - 1)
  if (count < 3 || sxx < NO_SPREAD) return null
  const slope = (sampleCovariance(xs, ys) * (count - 1)) / sxx
  const shifted = ys.map((y, index) => y - slope * (xs[index] ?? Number.NaN))
  const df = count - 2
  const residualSd = sampleSd(shifted) * Math.sqrt((count - 1) / df)
  const scaled = (factor: number): number | null => (residualSd < NO_SPREAD ? null : residualSd * Math.sqrt(factor))
  return {
    intercept: { center: mean(shifted), se: scaled(1 / count + mean(xs) ** 2 / sxx), df },
    slope: { center: slope, se: scaled(1 / sxx), df },
  }
}
