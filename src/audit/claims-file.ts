import { chipNamed } from '../core/chips.js'
import type { Claim, ClaimedFigure, Evidence, Physics } from '../core/claim.js'
import { quoted, suggestion } from '../text/suggest.js'
import { parseYaml } from '../yaml/parse.js'
import { type Problem, refuseProblems } from '../yaml/problems.js'
import { CLAIMS_FILE, type ClaimEntry, type ClaimsFile, type EvidenceEntry, WEB_ADDRESS } from './claims-schema.js'
import { readClaimedValue, readRatio } from './figures.js'

export type Claims = Omit<ClaimsFile, 'claims' | 'version'> & {
  claims: Claim[]
  /** `file:line` of a key of the nth claim. */
  locate(index: number, ...path: string[]): string
}

export function parseClaims(text: string, file: string): Claims {
  const { value, locate } = parseYaml(text, file, CLAIMS_FILE)
  const ids = value.claims.map(({ id }) => id)
  const problems = value.claims.flatMap((entry, index) =>
    [...figureProblems(entry), ...evidenceProblems(entry), ...linkProblems(entry, index, ids)].map(
      ({ path, message }) => ({ path: ['claims', index, ...path], message }),
    ),
  )
  refuseProblems(problems.length > 0 ? problems : cycleProblems(value.claims), locate)
  const definedAs = new Map(
    [...(value.arms ?? [])].map(([name, { model = '', args, command = [] }]) => [name, [model, ...args, ...command]]),
  )
  return {
    ...value,
    claims: value.claims.map((entry) => claimOf(entry, definedAs)),
    locate: (index, ...path) => locate(['claims', index, ...path]),
  }
}

function* figureProblems(entry: ClaimEntry): Generator<Problem> {
  const { ratio, value, arm, baseline } = entry
  const key = ratio === undefined ? 'value' : 'ratio'
  if (ratio !== undefined && value !== undefined)
    yield { path: ['value'], message: 'Give `ratio` or `value`, not both.' }
  else if (ratio !== undefined && !baseline) yield { path: [key], message: 'A `ratio` needs a `baseline`. Add one.' }
  else if (value !== undefined && baseline) yield { path: [key], message: 'A `value` has no `baseline`. Use `ratio`.' }
  if (arm === baseline) yield { path: ['baseline'], message: 'The baseline is the arm itself. Name the other arm.' }
  if (!figureOf(entry)) {
    const forms = `a number above 0 with a decimal point, or a range [low, high]${key === 'ratio' ? ', a change such as `-23%` or `30% faster`, or `equivalent`' : ''}`
    yield { path: [key], message: `\`${key}\` must be ${forms}, not ${quoted(String(ratio ?? value))}.` }
  }
}

function* evidenceProblems({ evidence, arm, baseline }: ClaimEntry): Generator<Problem> {
  const arms = baseline ? [arm, baseline] : [arm]
  for (const [name, { values, mean, sd, file }] of evidence ?? []) {
    const path = ['evidence', name]
    if (!arms.includes(name)) {
      yield { path, message: `${quoted(name)} is not an arm of this claim. Use ${arms.map(quoted).join(' or ')}.` }
    }
    if ([values.length > 0, mean, file].filter(Boolean).length > 1) {
      yield { path, message: 'Give one of `values`, `mean` and `file` for an arm.' }
    }
    if (!mean && sd !== undefined) yield { path, message: '`sd` goes with a `mean`. Add it.' }
  }
}

function* linkProblems({ id, depends_on, replaced_by }: ClaimEntry, index: number, ids: string[]): Generator<Problem> {
  if (ids.indexOf(id) < index) yield { path: ['id'], message: `The id ${quoted(id)} is used twice. Rename one.` }
  const links = [...depends_on.map((to) => ['depends_on', to]), ...(replaced_by ? [['replaced_by', replaced_by]] : [])]
  for (const [key = '', to = ''] of links) {
    if (!ids.includes(to)) yield { path: [key], message: `No claim has the id ${quoted(to)}. ${suggestion(to, ids)}` }
  }
}

function cycleProblems(entries: ClaimEntry[]): Problem[] {
  const restsOn = new Map(entries.map(({ id, depends_on }) => [id, depends_on]))
  const cleared = new Set<string>()
  const cycleFrom = (id: string, trail: string[]): string[] | undefined => {
    if (trail.includes(id)) return [...trail.slice(trail.indexOf(id)), id]
    if (cleared.has(id)) return undefined
    for (const next of restsOn.get(id) ?? []) {
      const cycle = cycleFrom(next, [...trail, id])
      if (cycle) return cycle
    }
    cleared.add(id)
    return undefined
  }
  const [cycle] = entries.map(({ id }) => cycleFrom(id, [])).filter((found) => found !== undefined)
  if (!cycle) return []
  const path = ['claims', entries.findIndex(({ id }) => id === cycle[0]), 'depends_on']
  return [{ path, message: `These claims rest on each other in a cycle: ${cycle.join(' -> ')}. Remove one link.` }]
}

function claimOf(entry: ClaimEntry, definedAs: Claim['definedAs']): Claim {
  const { id, statement, source, metric, arm, baseline, workload, order, replication, withdrawn, error } = entry
  return {
    ...{ id, statement, source, metric, arm, baseline, workload, order, replication, withdrawn, definedAs },
    url:
      entry.url ??
      source
        ?.split(/[\s<>]/)
        .map((word) => word.replace(/^\(|[).,;]+$/g, ''))
        .find((word) => WEB_ADDRESS.test(word)),
    drafted: entry.drafted,
    varies: entry.varies,
    figure: figureOf(entry) ?? { kind: 'unstated' },
    error: error && { logSe: error.log_se, df: error.df },
    evidence: new Map([...(entry.evidence ?? [])].map(([name, evidence]) => [name, evidenceOf(evidence)])),
    runSd: entry.run_sd,
    replacedBy: entry.replaced_by,
    dependsOn: entry.depends_on,
    physics: entry.physics === undefined ? undefined : physicsOf(entry.physics),
  }
}

function figureOf({ ratio, value, metric }: ClaimEntry): ClaimedFigure | undefined {
  if (ratio !== undefined) return readRatio(ratio, metric)
  return value === undefined ? { kind: 'unstated' } : readClaimedValue(value, metric)
}

function evidenceOf(entry: EvidenceEntry): Evidence {
  const { values, mean, file, workload, derived, estimator, fans, model, basis } = entry
  const { tool, table, heading, column, build } = entry
  return {
    ...{ values, file, workload, derived, estimator, fans, model, basis },
    select: { tool, model, table, heading, column, build, settings: Object.fromEntries(entry.settings ?? []) },
    summary: mean && { mean, sd: entry.sd ?? null, n: entry.n ?? null },
    runs: entry.n,
    laterValues: entry.later_values,
    clockMhz: entry.clock_mhz,
    promptTokens: entry.prompt_tokens,
    cacheHit: entry.cache_hit,
    findings: [],
  }
}

function physicsOf(written: NonNullable<ClaimEntry['physics']>): Physics {
  const entry = typeof written === 'string' ? { chip: written, tokens_per_pass: 1 } : written
  const chip = entry.chip === undefined ? undefined : chipNamed(entry.chip)
  return {
    chip: chip?.name,
    bandwidthGbS: entry.bandwidth_gb_s ?? chip?.bandwidthGbS,
    tflops: entry.tflops ?? chip?.fp16Tflops ?? undefined,
    activeWeightsGb: entry.active_weights_gb,
    activeParamsB: entry.active_params_b,
    tokensPerPass: entry.tokens_per_pass,
  }
}
