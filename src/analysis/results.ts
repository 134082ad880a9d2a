import type { Analysis, Observation } from '../model/analysis.js'
import { finding } from '../model/finding.js'
import { tabulate } from './cells.js'
import { compareExploratory, compareFamily } from './compare.js'
import { contextCrossovers } from './context-length.js'
import { effectiveCurves, outputCrossovers } from './output-length.js'
import type { AnalysisOptions, Plan } from './plan.js'
import { armSummaries } from './summaries.js'

type Results = Pick<Analysis, 'comparisons' | 'summaries' | 'sweeps' | 'crossovers' | 'curves' | 'findings'>

/** All that follows from the observations alone, whether they came from a run or a CSV. */
export function resultsOf(observations: readonly Observation[], plan: Plan, options: AnalysisOptions): Results {
  const cells = tabulate(observations, plan.pairs)
  const family = compareFamily(cells, plan)
  const comparisons = [...family, ...compareExploratory(cells, plan)]

  const findings = plan.arms.length === 1 ? [finding('one-arm', `${plan.baseline} is the only arm.`)] : []
  const corrected = new Set(comparisons.flatMap((one) => (one.equalClock.method === 'declared' ? [one.metric] : [])))
  if (options.elasticity && options.elasticity.metric === undefined && corrected.size > 1) {
    findings.push(finding('shared-elasticity', `One elasticity was applied to ${[...corrected].join(', ')}.`))
  }
  return {
    comparisons,
    summaries: armSummaries(cells.values(), plan),
    sweeps: plan.sweeps,
    crossovers: [...contextCrossovers(family, cells, plan), ...outputCrossovers(cells, plan)],
    curves: effectiveCurves(cells, plan),
    findings,
  }
}
