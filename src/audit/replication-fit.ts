// Whether a study is a repeat of a claim at all, whatever its figures.

import type { Comparison, Study } from '../core/analysis.js'
import { parsePointName } from '../core/axes.js'
import type { Claim, Reason } from '../core/claim.js'
import { bearsOnPair } from '../core/doubt.js'
import type { Finding } from '../core/finding.js'
import { metricNamed } from '../core/metric.js'
import { namesWinner } from '../core/verdict.js'
import { MIN_BLOCKS } from '../stats/estimate.js'
import type { Definitions } from './claims-schema.js'
import { evidenceByArm } from './evidence.js'
import { isOtherModel } from './model-names.js'

/** `tare claims` writes six digits of each value. */
const SAME_VALUE = 1e-5

export function armValues({ observations }: Study, key: { workload: string; metric: string; arm: string }): number[] {
  return observations.flatMap(({ workload, metric, arm, value }) =>
    workload === key.workload && metric === key.metric && arm === key.arm ? (value ?? []) : [],
  )
}

/** A run of another model says nothing for the claim, or against it. */
export function otherModels(claim: Claim, { analysis }: Study): Reason[] {
  const messages = evidenceByArm(claim).flatMap(([name, evidence]) => {
    const ran = analysis.setup?.arms.find(({ arm }) => arm === name)
    if (!ran || !evidence?.model || !isOtherModel(evidence.model, ran)) return []
    return [
      `The claim is about ${evidence.model}, and the controlled run used ${ran.model ?? 'a model of another size'}.`,
    ]
  })
  const advice = 'So the run is left out of the ruling.'
  return messages.length > 0 ? [{ code: 'different-model', message: [...new Set(messages), advice].join(' ') }] : []
}

export function isOneArmTwice([arm, baseline]: (object | undefined)[]): boolean {
  const written = (own: object): string =>
    JSON.stringify(own, (_, value) => (value instanceof Map ? [...value] : value))
  return arm !== undefined && baseline !== undefined && written(arm) === written(baseline)
}

/** A settling protocol that was run before the post's change was filled in would undo any true claim. */
export function unchangedArms(claim: Claim, definitions?: Definitions): Reason[] {
  const arms = evidenceByArm(claim).map(([name]) => definitions?.arms?.get(name))
  const message = "The run's two arms are the same, so it does not test the claim, and is left out of the ruling."
  const isFromFiles = evidenceByArm(claim).every(([, evidence]) => evidence?.origin)
  return isFromFiles && isOneArmTwice(arms) ? [{ code: 'unresolved', message }] : []
}

/** A claim is held against one run's own noise, and blocks of several runs are never stacked. */
export function severalRuns({ analysis: { pool } }: Study): Reason[] {
  if (!pool) return []
  const message = `The replication holds ${pool.runs.length} separate runs, and a claim is held against one. Give the rows of one run.`
  return [{ code: 'unresolved', message }]
}

/** What keeps the analysis from a verdict, or would, had one been asked for. */
export function doubtOnComparison({ withheld, verdict, findings, metric }: Comparison): Finding | undefined {
  if (withheld || namesWinner(verdict)) return withheld ?? undefined
  return findings.find(
    ({ code, withholds }) => code === 'recall-gap' || (verdict === null && withholds?.includes(metric)),
  )
}

/** The same for the figure of one arm. */
export function doubtOnValue(
  { arm, metric }: Claim,
  { analysis, observations }: Study,
  workload: string,
): Finding | undefined {
  const ofArm = observations.filter((own) => own.workload === workload && own.arm === arm && own.metric === metric)
  const pairs = analysis.comparisons.filter((own) => own.workload === workload && [own.arm, own.baseline].includes(arm))
  const isBehind = pairs.some(
    ({ metric: name, arm: first, armMean, baselineMean }) =>
      metricNamed(name).scale === 'share' && (armMean ?? 0) < (baselineMean ?? 0) === (first === arm),
  )
  const inPairs = pairs
    .filter((own) => own.metric === metric)
    .flatMap((own) => [own.withheld ?? [], own.findings].flat())
  return [
    ...ofArm.flatMap(({ value, findings = [] }) => (value === null ? [] : findings)),
    ...analysis.findings.filter((own) => (own.arms?.includes(arm) ?? true) && (own.workload ?? workload) === workload),
    ...inPairs,
  ].find(({ code, withholds }) => (code === 'recall-gap' ? isBehind : withholds?.includes(metric)))
}

export function ownDataCaveats(claim: Claim, study: Study, workload: string): string[] {
  const same = evidenceByArm(claim).every(([arm, evidence]) => {
    const [given, run] = [evidence?.values ?? [], armValues(study, { workload, metric: claim.metric, arm })]
    const found = given.every(({ value }) => run.some((own) => Math.abs(own / value - 1) < SAME_VALUE))
    return given.length >= MIN_BLOCKS && found
  })
  return same ? ["The claim's evidence is this run's own data, so the run is no independent repeat."] : []
}

/** What went wrong with another arm, or on another workload, is no limit of this claim. */
export function bearingOn({ arm, baseline }: Claim, { analysis }: Study, point: string): Finding[] {
  const names = [undefined, point, parsePointName(point).workload]
  const pair = [arm, baseline].filter((one) => typeof one === 'string')
  return analysis.findings.filter(({ arms, workload }) => names.includes(workload) && bearsOnPair(arms, pair))
}
