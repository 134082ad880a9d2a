import { type Estimate, NO_SPREAD } from './estimate.js'
import { mean, sampleSd } from './summary.js'

/** The run-to-run log sd that back-to-back repeats cannot see. It is an assumption, so it is printed wherever used. */
export const HIDDEN_SD = 0.05

/** One arm's runs on the log scale. `sd` is `null` when they do not show it. */
export type LogSample = { mean: number; sd: number | null; n: number }

export type UnpairedEstimate = Estimate & {
  /**
   * Where the noise came from. `declared`: the caller's `runSd`. `borrowed`: the one arm that was repeated, which
   * assumes equally noisy arms. `both`: each arm's own, with `hiddenSd`. `none`: nowhere, so there is no interval.
   */
  noise: 'declared' | 'borrowed' | 'both' | 'none'
}

/** From at least one positive value. */
export function logSample(values: readonly number[]): LogSample {
  const logs = values.map(Math.log)
  return { mean: mean(logs), sd: logs.length < 2 ? null : sampleSd(logs), n: logs.length }
}

/** From a published mean and sd, by the moments of a log-normal. */
export function logSampleOfSummary(summary: { mean: number; sd: number | null; n: number }): LogSample {
  const { sd, n } = summary
  if (sd === null || n < 2) return { mean: Math.log(summary.mean), sd: null, n }
  const variance = Math.log(1 + (sd / summary.mean) ** 2)
  return { mean: Math.log(summary.mean) - variance / 2, sd: Math.sqrt(variance), n }
}

/**
 * The log ratio of two arms that were not run in blocks. It earns no verdict: whatever changed between them is in it.
 * `runSd` is a known run-to-run log sd, and replaces the samples' own. `hiddenSd` is 0 for independent runs.
 */
export function unpairedEstimate(
  arm: LogSample,
  baseline: LogSample,
  { runSd, hiddenSd = HIDDEN_SD }: { runSd?: number; hiddenSd?: number } = {},
): UnpairedEstimate {
  const center = arm.mean - baseline.mean
  const withNoise = (noise: UnpairedEstimate['noise'], se: number, df: number): UnpairedEstimate =>
    se >= NO_SPREAD ? { center, se, df, noise } : { center, se: null, df: 0, noise: 'none' }
  const perUnitSd = Math.sqrt(1 / arm.n + 1 / baseline.n)

  if (runSd !== undefined) return withNoise('declared', runSd * perUnitSd, Number.POSITIVE_INFINITY)
  if (arm.sd === null || baseline.sd === null) {
    const repeated = arm.sd === null ? baseline : arm
    return withNoise('borrowed', (repeated.sd ?? 0) * perUnitSd, repeated.n - 1)
  }
  // Welch and Satterthwaite, with the hidden variance taken as known.
  const [armVariance, baselineVariance] = [arm.sd ** 2 / arm.n, baseline.sd ** 2 / baseline.n]
  const variance = armVariance + baselineVariance + 2 * hiddenSd ** 2
  const df = variance ** 2 / (armVariance ** 2 / (arm.n - 1) + baselineVariance ** 2 / (baseline.n - 1))
  return withNoise('both', Math.sqrt(variance), df)
}
