import type { z } from 'zod'
import { TareError } from '../core/error.js'
import { type Finding, finding } from '../core/finding.js'
import { whole } from '../text/numbers.js'
import { findJson, type JsonObject, shaped } from './json.js'
import { OverLimit } from './lines.js'
import { type PastedTable, pastedTables } from './pasted-tables.js'

/** A file as every importer is offered it. */
export type Source = {
  file: string
  text: string
  objects: JsonObject[]
  /** Where each of `objects` starts. */
  lineOf: Map<JsonObject, number>
  tables: PastedTable[]
  /** The tables that an importer has taken for its own. */
  taken: Set<PastedTable>
  damagedLines: number[]
  /** What looked like a result and could not be read: how many, and the first few causes. */
  leftOut: { count: number; causes: string[] }
}

const MOST_CAUSES = 5

export function sourceOf(text: string, file: string): Source {
  const { lineOf, damagedLines } = findJson(text)
  const found = { objects: [...lineOf.keys()], lineOf, damagedLines, tables: pastedTables(text, file) }
  return { file, text, ...found, taken: new Set(), leftOut: { count: 0, causes: [] } }
}

export function leaveOut({ file, leftOut }: Source, line: number, cause: string): [] {
  return noted(leftOut, `${file}:${line}: ${cause}`)
}

/** Reads each item. One that is refused is left out with its cause, and costs the others nothing. */
export function readEach<Item, Read>(source: Source, items: Item[], read: (item: Item) => Read | Read[]): Read[] {
  return [...readInTurn(source, items, read)]
}

/** The same, one at a time, for a format that may have a million rows. */
export function* readInTurn<Item, Read>(
  source: Source,
  items: Iterable<Item>,
  read: (item: Item) => Read | Read[],
): Generator<Read> {
  for (const item of items) {
    try {
      const own = read(item)
      yield* Array.isArray(own) ? own : [own]
    } catch (error) {
      if (!(error instanceof TareError) || error instanceof OverLimit) throw error
      noted(source.leftOut, error.message)
    }
  }
}

/** Reads each JSON object of one tool. `place` names the object in messages. */
export function readObjects<Read extends object>(
  source: Source,
  isOwn: (object: JsonObject) => boolean,
  read: (object: JsonObject, place: string) => Read[],
): Generator<Read & { line: number }> {
  return readInTurn(source, source.objects.filter(isOwn), (object) => {
    const line = source.lineOf.get(object) ?? 1
    return read(object, `${source.file}:${line}`).map((own) => Object.assign(own, { line }))
  })
}

/** The entries of a report's list that are in the tool's layout. */
export function readEntries<Entry>(source: Source, schema: z.ZodType<Entry>, list: unknown, place: string): Entry[] {
  const entries = Array.isArray(list) ? [...list.entries()] : []
  return readEach(source, entries, ([index, entry]) => [shaped(schema, entry, `${place} (entry ${index + 1})`)])
}

export function takeTables(source: Source, isOwn: (table: PastedTable) => boolean): PastedTable[] {
  const own = source.tables.filter((table) => !source.taken.has(table) && isOwn(table))
  for (const table of own) source.taken.add(table)
  return own
}

/** What the file lost, once every importer has had its turn. */
export function lossesOf(source: Source): Finding[] {
  const { count, causes } = source.leftOut
  const more = count > causes.length ? [`And ${whole(count - causes.length)} more.`] : []
  const damage = source.damagedLines.map((line) => `The JSON that starts on line ${line} is cut off or damaged.`)
  return [
    ...(count > 0 ? [finding('unread-row', [...causes, ...more].join(' '))] : []),
    ...(damage.length > 0 ? [finding('incomplete-file', damage.slice(0, MOST_CAUSES).join(' '))] : []),
  ]
}

function noted(leftOut: Source['leftOut'], cause: string): [] {
  if (leftOut.count++ < MOST_CAUSES) leftOut.causes.push(cause)
  return []
}
