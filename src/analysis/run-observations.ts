import type { Observation } from '../model/analysis.js'
import { type Finding, finding } from '../model/finding.js'
import type { Protocol } from '../model/protocol.js'
import type { TrialResult } from '../model/trial.js'
import { groupsOf } from './groups.js'
import { keyOf } from './plan.js'
import { LOAD, metricsOf } from './run-plan.js'
import type { Counted } from './run-trials.js'

type Phase = 'prefill' | 'decode'

/** The phase that a metric times; the others cover the whole trial. */
const METRIC_PHASES: Record<string, Phase> = {
  prefill_tps: 'prefill',
  ttft_ms: 'prefill',
  decode_tps: 'decode',
  gap_p50_ms: 'decode',
  gap_p95_ms: 'decode',
  gap_p99_ms: 'decode',
  energy_per_token_j: 'decode',
  rested_tps: 'decode',
  steady_tps: 'decode',
}

/** Warnings that say nothing about the other phase. All the rest bear on every figure of their trial. */
const WARNING_PHASES: Record<string, Phase> = {
  'short-output': 'decode',
  slowing: 'decode',
  uneven: 'decode',
  'past-bandwidth-limit': 'decode',
  'past-compute-limit': 'prefill',
}

/** The warnings that explain why a valid trial lacks a figure. */
const GAP_CAUSES = new Set(['short-output', 'usage-missing', 'sensor-lost'])

/** No recorded clock covers just the stretch that these describe. */
const UNCLOCKED = new Set(['rested_tps', 'steady_tps'])

/** One row for every block, arm, point and metric that was planned, in execution order. A lost one is `null`. */
export function runObservations(protocol: Protocol, { blocks, trials }: Counted): Observation[] {
  const metrics = new Map(protocol.points.map((point) => [point.name, metricsOf(point)]))
  const probesAlike = new Set(trials.flatMap(({ bases }) => bases.gemm_gflops ?? [])).size <= 1
  const measured = trials.flatMap((trial) =>
    (metrics.get(trial.workload) ?? []).map((metric) => observe(trial, metric, probesAlike)),
  )
  const rows = [...measured, ...loads(trials), ...unrun(protocol, { blocks, trials })]
  // What nothing could measure here, such as energy without a sensor, is no loss unless it was to get a verdict.
  const known = new Set(
    rows.flatMap(({ workload, metric, value }) => (value === null ? [] : [keyOf(workload, metric)])),
  )
  return rows.filter(
    ({ workload, metric }) => protocol.design.metrics.includes(metric) || known.has(keyOf(workload, metric)),
  )
}

/** Why a trial that is not valid was lost. */
export function causeOfLoss({ findings, status }: TrialResult): Finding {
  return findings.find(({ severity }) => severity === 'invalid') ?? finding('block-left-out', `The trial is ${status}.`)
}

function observe(trial: TrialResult, metric: string, probesAlike: boolean): Observation {
  const { block, arm, workload, metrics } = trial
  const place = { block, arm, workload, metric }
  if (trial.status !== 'valid') return { ...place, value: null, findings: [causeOfLoss(trial)] }

  const phase = METRIC_PHASES[metric]
  const findings = trial.findings.filter(({ code }) => !phase || (WARNING_PHASES[code] ?? phase) === phase)
  const value = metrics[metric] ?? null
  if (value === null) return { ...place, value, findings: findings.filter(({ code }) => GAP_CAUSES.has(code)) }
  const clockMhz = (phase && metrics[`${phase}_clock_mhz`]) ?? metrics.clock_mhz
  return {
    ...place,
    value,
    clockMhz: UNCLOCKED.has(metric) ? undefined : (clockMhz ?? undefined),
    gemmGflops: probesAlike ? (metrics.gemm_gflops ?? undefined) : undefined,
    basis: trial.bases[metric],
    findings,
  }
}

/** Every trial of a visit repeats its load time, which counts once. The trial's clock and warnings came later. */
function loads(trials: readonly TrialResult[]): Observation[] {
  return groupsOf(trials, ({ block, arm }) => keyOf(block, arm)).map((visit) => {
    const [{ block, arm }] = visit
    const valid = visit.filter(({ status }) => status === 'valid')
    const [value = null] = valid.flatMap(({ metrics }) => metrics[LOAD.metric] ?? [])
    return { block, arm, ...LOAD, value, findings: valid.length === 0 ? [causeOfLoss(visit[0])] : [] }
  })
}

/** The places of a whole block that hold no trial, which happens only once an arm has been given up. */
function unrun({ arms, points }: Protocol, { blocks, trials }: Counted): Observation[] {
  if (trials.length === blocks.length * arms.length * points.length) return []
  const ran = new Set(trials.map(({ block, arm, workload }) => keyOf(block, arm, workload)))
  const findings = [finding('block-left-out', 'The arm had been given up.')]
  return blocks.flatMap((block) =>
    arms.flatMap(({ name: arm }) =>
      points
        .filter(({ name }) => !ran.has(keyOf(block, arm, name)))
        .flatMap((point) =>
          metricsOf(point).map((metric) => ({ block, arm, workload: point.name, metric, value: null, findings })),
        ),
    ),
  )
}
