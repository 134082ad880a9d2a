// Whether a figure of an analysis is in doubt. Whatever shows a figure, or works one out from others, asks here.
import type { Analysis, ArmSummary, Comparison } from './analysis.js'
import type { Finding } from './finding.js'

/** The test for a finding that puts this metric in doubt. */
export function withholding(metric: string): (found: Finding) => boolean {
  return ({ withholds }) => withholds?.includes(metric) ?? false
}

/** A comparison that asks no verdict has none to withhold, but its ratio can be as wrong. */
export function isDoubted({ withheld, findings, metric }: Comparison): boolean {
  return Boolean(withheld) || findings.some(withholding(metric))
}

/**
 * The test for a finding that allows a comparison the verdict that it has, but vouches for no other reading of its ratio.
 * An arm that failed often, or found fewer facts, is flattered. And tokens are no common unit without a rate in characters.
 */
export function allowsOnlyVerdict({ characters }: Comparison): (found: Finding) => boolean {
  return ({ code }) => code === 'arm-unreliable' || code === 'recall-gap' || (code === 'token-unit' && !characters)
}

/** Whether a finding on these arms bears on a comparison. Two arms name a pair; any other number name each arm. */
export function bearsOnPair(arms: readonly string[] | undefined, pair: readonly string[]): boolean {
  if (!arms) return true
  return arms.length === 2 && pair.length === 2
    ? pair.every((arm) => arms.includes(arm))
    : pair.some((arm) => arms.includes(arm))
}

/** What puts an arm's own figure in doubt. */
export function doubtOnArm(
  { summaries }: Pick<Analysis, 'summaries'>,
  { arm, workload, metric }: Pick<ArmSummary, 'arm' | 'workload' | 'metric'>,
): Finding | undefined {
  return summaries.find((one) => one.withheld && one.arm === arm && one.workload === workload && one.metric === metric)
    ?.withheld
}
