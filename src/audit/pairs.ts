// The comparisons that a post's tables imply: each result against the earlier one that is most like it.
import type { ImportedResult } from '../core/imported.js'
import { distinct, groupsOf } from '../text/groups.js'
import { DEFAULT_SETTING, differencesOf } from './differences.js'
import { hasWords, wordsOf } from './model-names.js'

/** `names` are those of the arm and the baseline. `varies` is what the comparison is about. */
export type ImpliedPair = { arm: ImportedResult; baseline: ImportedResult; names: [string, string]; varies: string[] }

const NAMES_BASELINE = /\b(main(line)?|master|before|base(line)?|old|stock|upstream|default|without|no)\b/i

export function impliedPairs(results: ImportedResult[]): ImpliedPair[] {
  const rows = groupsOf(results, ({ tool, table, metric, test, model, settings }) => [
    tool,
    table,
    metric,
    test,
    model,
    settings,
  ])
  const wide = rows.filter((row) => row.some(({ column }) => column !== row[0].column))
  const inWide = new Set(wide.flat())
  const pairs = wide.flatMap(acrossColumns)
  for (const same of groupsOf(
    results.filter((one) => !inWide.has(one)),
    ({ tool, metric }) => [tool, metric],
  )) {
    const near = nearest(same, same, isNear)
    const paired = new Set(near.flatMap(({ arm, baseline }) => [arm, baseline]))
    // Two replies are seldom of one length, so two printouts under different headings are compared all the same.
    const alone = new Set(groupsOf(same, ({ table }) => table).flatMap((own) => (own.length === 1 ? own : [])))
    const isFar = (a: ImportedResult, b: ImportedResult): boolean =>
      a.test === b.test || (alone.has(a) && alone.has(b) && (a.heading !== b.heading || a.model !== b.model))
    pairs.push(
      ...near,
      ...nearest(
        same.filter((one) => !paired.has(one)),
        same,
        isFar,
      ),
    )
  }
  return pairs
}

/** Another model is compared within a table, or with the table above if nothing else differs. */
function isNear(a: ImportedResult, b: ImportedResult): boolean {
  if (a.test !== b.test) return false
  return a.table === b.table || a.model === b.model || (a.table === b.table + 1 && settingsApart(a, b) === 0)
}

function acrossColumns(cells: ImportedResult[]): ImpliedPair[] {
  const names = distinct(cells.map(({ column }) => column ?? ''))
  const named = names.filter((name) => NAMES_BASELINE.test(name))
  // Of `main (CPU)` and `main (CUDA)`, the second is the baseline of `PR (CUDA)`.
  const baselineOf = (name: string): string | undefined =>
    (named.includes(name) ? named : named.toSorted((a, b) => sharedWords(b, name) - sharedWords(a, name)))[0] ??
    names[0]
  // A table may hold one row twice, and each cell goes with the baseline in its own row.
  return groupsOf(cells, ({ column }) => column).flatMap((same) => {
    const wanted = baselineOf(same[0].column ?? '')
    const baselines = cells.filter(({ column }) => (column ?? '') === wanted)
    return same.flatMap((arm, row): ImpliedPair[] => {
      const baseline = baselines[row]
      if (!baseline || arm === baseline) return []
      return [{ arm, baseline, names: [arm.column ?? 'other', baseline.column ?? 'other'], varies: [] }]
    })
  })
}

function sharedWords(a: string, b: string): number {
  return wordsOf(a)
    .split(' ')
    .filter((word) => word && hasWords(b, word)).length
}

function nearest(
  arms: ImportedResult[],
  all: ImportedResult[],
  mayPair: (a: ImportedResult, b: ImportedResult) => boolean,
): ImpliedPair[] {
  return arms.flatMap((arm) => {
    const earlier = all.slice(0, all.indexOf(arm)).filter((other) => mayPair(arm, other))
    const ranked = earlier
      .map((other) => ({ other, distance: distanceOf(arm, other) }))
      .sort((a, b) => a.distance - b.distance)
    const [first] = ranked
    // A row that repeats another of its table compares nothing.
    if (!first || first.distance === 0) return []
    // A second `Before` starts a second comparison.
    const isAgain = ({ other, distance }: typeof first): boolean =>
      distance === first.distance && other.heading === first.other.heading && other.table !== first.other.table
    const again = first.other.heading !== null && first.other.heading !== arm.heading && ranked.findLast(isAgain)
    return [oriented(pairOf(arm, (again || first).other))]
  })
}

/** The same row in another table is nearer than another row in the same one. Another section may be another machine. */
function distanceOf(a: ImportedResult, b: ImportedResult): number {
  const model = Number(a.model !== b.model)
  if (a.table === b.table) return differencesOf(a, b).length + model
  return 0.5 + settingsApart(a, b) + 0.9 * model + (isSameSection(a, b) ? 0 : sectionsApart(a, b))
}

/** Two tables differ in their build on purpose. */
function settingsApart(a: ImportedResult, b: ImportedResult): number {
  return differencesOf(a, b).filter(({ name }) => name !== 'build').length
}

function isSameSection(a: ImportedResult, b: ImportedResult): boolean {
  return a.section === b.section || a.section === b.heading || a.heading === b.section
}

/** Sections such as `main` and `PR`, with the same headings under each, are there to be compared. */
function sectionsApart(a: ImportedResult, b: ImportedResult): number {
  if (a.heading !== b.heading) return 1.5
  return !NAMES_BASELINE.test(a.heading ?? '') && /^(main|master|before)\b/i.test(b.section ?? '') ? -0.25 : 1
}

/** One difference is the subject. Any other stays unnamed, for the rules to point out. */
function pairOf(arm: ImportedResult, baseline: ImportedResult): ImpliedPair {
  const named = (read: (one: ImportedResult) => string, varies: string[]): ImpliedPair => ({
    ...{ arm, baseline, varies },
    names: [read(arm), read(baseline)],
  })
  const differences = differencesOf(arm, baseline)
  const rebuilt = differences.some(({ name }) => name === 'build') ? ['build'] : []
  if (arm.section && baseline.section && !isSameSection(arm, baseline)) {
    const isShared = arm.heading === baseline.heading
    return named(({ section, heading }) => (isShared || !heading ? `${section}` : `${section}, ${heading}`), rebuilt)
  }
  if (arm.heading && baseline.heading && arm.heading !== baseline.heading)
    return named((one) => `${one.heading}`, rebuilt)
  if (arm.model !== baseline.model) return named((one) => one.model ?? `table ${one.table}`, ['model'])
  const [first] = differences
  if (!first) return named((one) => `table ${one.table}`, [])
  const label = (value: string): string =>
    /^\p{L}/u.test(value) && first.values.every((own) => own !== DEFAULT_SETTING && own.length > 3)
      ? value
      : `${first.name}=${value}`
  return named((one) => label(first.values[one === arm ? 0 : 1]), [first.name])
}

function oriented(pair: ImpliedPair): ImpliedPair {
  const [arm, baseline] = pair.names
  const isBackwards = NAMES_BASELINE.test(arm) && !NAMES_BASELINE.test(baseline)
  return isBackwards ? { ...pair, arm: pair.baseline, baseline: pair.arm, names: [baseline, arm] } : pair
}
