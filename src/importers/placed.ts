// Gives each result its place in the post, and a label that no other has.
import { mentionsChip, onlyChipIn } from '../core/chips-in-text.js'
import type { ImportedResult } from '../core/imported.js'
import { distinct, groupsOf } from '../text/groups.js'
import { memoized } from '../text/memo.js'
import type { Importer, Placement } from './importer.js'
import { type Surroundings, withSurroundings } from './surroundings.js'

/** A result as its own row gives it. Rows that have the same `origin` may share one. */
export type Found = { result: ImportedResult; line: number; origin: Origin }
export type Origin = Pick<Placement, 'table' | 'unstated'> & Pick<Importer, 'program'> & { hasSettings: boolean }

/** Results that would share a label get the first of these that tells them apart. */
const PLACES = ['heading', 'build', 'table', 'tool'] as const

const chipIn = memoized((text) => onlyChipIn(text) ?? '')

/** Completes the results, and gives them in the order of the post. */
export function placed(all: Found[], text: string): ImportedResult[] {
  all.sort((a, b) => a.line - b.line)
  const tables = new Map<string, Map<unknown, number>>()
  for (const [{ result, origin }, around] of withSurroundings(all, text)) {
    const own = tables.get(result.tool) ?? new Map<unknown, number>()
    const key = origin.table ?? around.headingLine
    if (!own.has(key)) tables.set(result.tool, own.set(key, own.size + 1))
    result.table = own.get(key) ?? 1
    takeFrom(around, result, origin)
  }
  const varying = new Map<string, string[]>()
  for (const same of groupsOf(all, modelOf)) varying.set(modelOf(same[0]), varyingSettings(same))
  const notesOf = (one: Found): string[] => [
    ...(varying.get(modelOf(one)) ?? []).map((name) => `${name}=${settingOf(one, name) ?? 'unstated'}`),
    ...(one.result.column ? [one.result.column] : []),
  ]
  const testOf = (one: Found): unknown => [one.result.model, one.result.metric, one.result.test, notesOf(one)]
  for (const same of groupsOf(all, testOf)) label(same, notesOf(same[0]))
  return all.map(({ result }) => result)
}

function modelOf({ result }: Found): string {
  return JSON.stringify([result.tool, result.model])
}

function takeFrom(around: Surroundings, result: ImportedResult, { program, hasSettings }: Origin): void {
  const command = program && around.program.startsWith(program) ? around : undefined
  if (command && !hasSettings) result.settings = command.settings
  const { platform, device, cpu, gpu } = result.settings
  result.model ??= command?.model ?? null
  result.heading = around.heading
  result.section = around.section
  result.build ??= around.build
  const inRow = [platform, device, cpu, gpu, result.column].filter(Boolean).join(', ')
  result.chip ??= chipIn(inRow) || (mentionsChip(inRow) ? null : around.chip)
}

function varyingSettings(same: Found[]): string[] {
  const ofSettings = new Map<object, Found>()
  for (const one of same) ofSettings.set(one.result.settings, one)
  const kinds = [...ofSettings.values()]
  const names = distinct(kinds.flatMap(({ result }) => Object.keys(result.settings)))
  return names.filter((name) => new Set(kinds.flatMap((one) => settingOf(one, name) ?? [])).size > 1)
}

function settingOf({ result: { settings }, origin }: Found, name: string): string | undefined {
  return Object.hasOwn(settings, name) ? settings[name] : origin.unstated
}

/** These results have one test and these notes. */
function label(same: [Found, ...Found[]], notes: string[]): void {
  const place = PLACES.find((key) => same.some(({ result }) => result[key] !== same[0].result[key]))
  if (place) {
    for (const still of groupsOf(same, ({ result }) => result[place])) {
      label(still, [...notes, `${place}=${still[0].result[place] ?? 'none'}`])
    }
    return
  }
  for (const [index, { result }] of same.entries()) {
    const own = same.length > 1 ? [...notes, `repeat=${index + 1}`] : notes
    result.workload = own.length > 0 ? `${result.test ?? ''} (${own.join(', ')})`.trim() : result.test
  }
}
