import type { Counted } from '../../core/counting.js'
import { isFinished } from '../../core/counting.js'
import { bearsOnPair } from '../../core/doubt.js'
import { type Finding, finding, type RunFinding } from '../../core/finding.js'
import type { Protocol } from '../../core/protocol.js'
import type { Run } from '../../core/run.js'
import { groupsOf } from '../../text/groups.js'
import { counted, percent } from '../../text/numbers.js'
import { type AnalysisPlan, keyOf, type Pair, type Subject } from './plan.js'
import { causeOfLoss } from './run-observations.js'

/** What limits the answer because of how the run was carried out. */
export function conductFindings(run: Run, blocksRun: number): RunFinding[] {
  const planned = run.protocol.design.blocks
  const findings = custodyFindings(run)
  if (blocksRun < planned && !isFinished(run)) {
    findings.push(finding('run-unfinished', `The run has ${blocksRun} of its ${counted(planned, 'planned block')}.`))
  } else if (run.protocol.passes && !isFinished(run)) {
    findings.push(finding('run-unfinished', 'The run has not finished its untimed workloads.'))
  }
  if (run.protocol.tuning?.stage === 'screening') findings.push(finding('screening', 'This run only screens the arms.'))
  const givenUp = run.happenings.flatMap((happening) => (happening.kind === 'arm-given-up' ? [happening] : []))
  for (const [{ arm, detail }] of groupsOf(givenUp, ({ arm }) => arm)) {
    findings.push({ ...finding('arm-given-up', `${arm} was given up. ${detail}`), arms: [arm] })
  }
  return findings
}

function custodyFindings({ header, custody }: Run): RunFinding[] {
  const { signer, sealers = [], sealed = true } = custody ?? {}
  const strangers = groupsOf(
    [...(signer ? [{ ...signer, did: 'signed' }] : []), ...sealers.map((key) => ({ ...key, did: 'sealed' }))].filter(
      ({ trusted }) => !trusted,
    ),
    ({ fingerprint }) => fingerprint,
  ).map((same) => `${same.map(({ did }) => did).join(' and ')} by the key ${same[0].fingerprint}`)
  return [
    (header.signer === null || signer === null) && finding('unsigned', 'The protocol was run unsigned.'),
    strangers.length > 0 && finding('unknown-key', `The run was ${strangers.join(', and ')}, not trusted here.`),
    !sealed && finding('unsealed', 'No seal covers the end of the record.'),
  ].filter((one) => one !== false)
}

export function lostTrialFindings({ arms, points }: Protocol, { blocks, trials, dropped }: Counted): RunFinding[] {
  return arms.flatMap(({ name }) => {
    const planned = (dropped?.get(name) ?? blocks.length) * points.length
    const own = trials.filter(({ arm }) => arm === name)
    const lost = own.filter(({ status }) => status !== 'valid')
    const unrun = planned - own.length
    if (lost.length + unrun === 0) return []
    const causes = groupsOf(lost.map(causeOfLoss), ({ code }) => code).map((same) => `${same.length} ${same[0].code}`)
    if (unrun > 0) causes.push(`${unrun} not run`)
    const message = `${name} lost ${lost.length + unrun} of ${counted(planned, 'trial')} (${causes.join(', ')}).`
    return [{ ...finding('trials-lost', message), arms: [name] }]
  })
}

/** Where the plan departs from the protocol in a way that can change a result. Turning a pair round cannot. */
export function departureFindings({ design }: Protocol, plan: AnalysisPlan): RunFinding[] {
  const planned = new Set(design.pairs.map((pair) => keyOf(...pair.toSorted())))
  const departures = [
    plan.pairs.some((pair) => !planned.has(keyOf(...pair.toSorted()))) && 'compares pairs that it did not name',
    plan.margin !== design.margin && `uses a margin of ${percent(plan.margin)}, not ${percent(design.margin)}`,
    plan.adjust !== design.adjust && 'adjusts for the probe',
    [...plan.elasticities].some(([metric, { value, se }]) => {
      const fixed = design.elasticity[metric]
      return value !== fixed?.value || se !== fixed.se
    }) && 'uses an elasticity that it did not declare',
  ].filter((departure) => departure !== false)
  if (departures.length === 0) return []
  return [finding('analysis-changed', `Unlike the protocol, this analysis ${departures.join(', and ')}.`)]
}

/** The scoped findings that bear on one comparison. */
export function findingsOn(
  subject: Subject,
  pair: Pair,
  findings: readonly RunFinding[],
  protocol: Protocol,
): Finding[] {
  const point = protocol.points.find(({ name }) => name === subject.workload)
  return findings.flatMap(({ arms, workload, ...plain }) => {
    if (arms === undefined && workload === undefined) return plain.withholds ? [plain] : []
    const onWorkload = workload === undefined || workload === point?.name || workload === point?.workload
    return onWorkload && bearsOnPair(arms, pair) ? [plain] : []
  })
}
