import type { Analysis, Comparison, Crossover } from '../../model/analysis.js'
import { counted, roundedTo, whole } from '../digits.js'
import { distinct, groupsOf } from '../groups.js'
import { listed, metricNoun, pairName } from './terms.js'

/** Crossovers that were found, in context length first. One in output length is given once for each pair. */
export function crossoverHighlights({ crossovers }: Analysis): string[] {
  const found = crossovers.filter(({ state }) => state === 'found')
  const measured = found.filter(({ kind, extrapolated }) => kind === 'output' && !extrapolated)
  const perPair = groupsOf(measured, pairName).map(([first]) => first)
  return [...found.filter(({ kind }) => kind === 'context'), ...perPair].slice(0, 4).map(crossoverText)
}

export function crossoverText(crossover: Crossover): string {
  const { kind, state, arm, baseline, leader, workload, tokens, interval } = crossover
  const topic = `${kind === 'context' ? metricNoun(crossover.metric) : 'total time'} on ${workload}`
  if (state === 'not-identifiable') return `In ${topic}, the data cannot place a crossover of ${arm} and ${baseline}.`
  const other = leader === arm ? baseline : arm
  if (state === 'none' || tokens === null) {
    if (kind === 'output' && leader !== null)
      return `In ${topic}, ${leader} is estimated to lead ${other} at any output length.`
    return `In ${topic}, no crossover of ${arm} and ${baseline} is shown in this range.`
  }
  const rounded = interval && roundedTo(Math.round(tokens), [Math.floor(interval[0]), Math.ceil(interval[1])])
  const [value, low, high] = [rounded?.value ?? whole(tokens), rounded?.low, rounded?.high].map((text) =>
    text?.replace(/\.\d+$/, ''),
  )
  const bounds = rounded ? ` (95% interval ${low} to ${high})` : ''
  const beyond = crossover.extrapolated ? ', beyond the lengths measured' : ''
  const unit = kind === 'context' ? 'prompt' : 'output'
  return `In ${topic}, ${leader} overtakes ${other} at about ${value} ${unit} tokens${bounds}${beyond}.`
}

/** What it would take to settle the comparisons that are open. */
export function blocksNeededText({ comparisons }: Analysis): string[] {
  const open = comparisons.filter(({ verdict, ratio }) => verdict === 'inconclusive' && ratio !== null)
  const needs = open.flatMap(({ blocksNeeded }) => (Number.isFinite(blocksNeeded) ? [Number(blocksNeeded)] : []))
  if (needs.length === 0) return []
  const counts = distinct([Math.min(...needs), Math.max(...needs)])
  const which =
    open.length === 1
      ? 'the inconclusive comparison'
      : `${needs.length === open.length ? 'the' : `${needs.length} of the`} ${open.length} inconclusive comparisons`
  return [`To settle ${which}, a new run would need about ${counts.map(whole).join(' to ')} blocks.`]
}

/** Verdicts that a difference in clock speed could account for. */
export function clockSensitiveText({ comparisons }: Analysis): string[] {
  const sensitive = comparisons.filter(({ equalClock }) => equalClock.clockSensitive)
  if (sensitive.length === 0) return []
  const metrics = listed(distinct(sensitive.map(({ metric }) => metricNoun(metric))))
  return [
    `Clock-sensitive: at equal clock, the data do not rule out a tie for ${counted(sensitive.length, 'verdict')} on ${metrics}.`,
  ]
}

/** The most precise estimate for each metric, and the line to paste under a protocol's `design`. */
export function elasticities({ comparisons }: Analysis): { text: string; yaml: string }[] {
  const estimated = comparisons.flatMap((comparison) => {
    const { method, elasticity } = comparison.equalClock
    return method === 'estimated' && elasticity && comparison.verdict !== null ? [{ comparison, ...elasticity }] : []
  })
  return groupsOf(estimated, ({ comparison }) => comparison.metric).map((group) => {
    const { comparison, value, se, interval } = group.reduce((best, next) => (next.se < best.se ? next : best))
    const rounded = roundedTo(value, interval ?? [value - se, value + se])
    const bounds = interval ? ` (95% interval ${rounded.low} to ${rounded.high})` : ''
    return {
      text: `${elasticitySubject(comparison)} ${rounded.value}${bounds}. To reuse it, add under design:`,
      yaml: `elasticity: { ${yamlKey(comparison.metric)}: { value: ${rounded.value}, se: ${Number(se.toPrecision(2))} } }`,
    }
  })
}

function elasticitySubject(comparison: Comparison): string {
  const source = `${pairName(comparison)} on ${comparison.workload}`
  return `From ${source}, the elasticity of ${metricNoun(comparison.metric)} to the clock is`
}

function yamlKey(name: string): string {
  return /^\w+$/.test(name) ? name : JSON.stringify(name)
}
