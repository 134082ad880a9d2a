import { z } from 'zod'
import type { TestLengths } from '../core/imported.js'
import { isObject } from '../core/json.js'
import { drained } from '../text/groups.js'
import { memoized } from '../text/memo.js'
import { numberReader } from './cells.js'
import { modelName, type Placement } from './importer.js'
import { figure, type JsonObject, shaped } from './json.js'
import { linesOf } from './lines.js'
import { readEach, readInTurn, readObjects, type Source } from './source.js'
import { checkWidth, resultTable, type TextRow, type TextTable } from './table.js'

/** One test of llama-bench, from any of its five formats. */
export type BenchRow = Placement & {
  model: string | null
  lengths: TestLengths
  mean: number
  sd: number | null
  values?: number[]
  /** Its table shows that there were several runs, so an sd of 0 is a small one. */
  repeated?: boolean
  /** What the post left out, and tare took from llama-bench's habits. */
  guessed?: 'header' | 'unit'
}

const text = z.union([z.string(), z.number().transform(String)]).nullish()
const RECORD = z.object({
  model_filename: z.string().nullish(),
  model_type: z.string().nullish(),
  build_commit: text,
  build_number: text,
  n_prompt: figure,
  n_gen: figure,
  n_depth: figure.nullish(),
  avg_ts: figure,
  stddev_ts: figure.nullish(),
  samples_ts: z.array(figure).nullish(),
})
const NUMBERS = ['n_prompt', 'n_gen', 'n_depth', 'avg_ts', 'stddev_ts']
const NOT_SETTINGS =
  /^(|notes?|comments?|model_filename|model_type|n_prompt|n_gen|n_depth|test_time|(avg|stddev|samples)_[nt]s)$/
const INSERT = /^\s*INSERT INTO \S+ \(([^()]*)\)\s*VALUES\s*\((.*)$/i

/** The rows of its JSON, JSON Lines, SQL and CSV. */
export function* recordedBenchRows(source: Source): Generator<BenchRow> {
  if (!/avg.ts/i.test(source.text)) return
  const isHeader = (names: string[]): boolean =>
    names.includes('avg_ts') && !/^insert_into/.test(names[0] ?? '') && names.filter(Boolean).length > 1
  const fromObject = (object: JsonObject, place: string): BenchRow[] =>
    readEach(source, recordsIn(object), (record) => fromRecord(record, place))
  yield* readObjects(source, (object) => recordsIn(object).length > 0, fromObject)
  yield* fromTable(source, sqlTable(source))
  for (const table of readEach(source, [isHeader], () => resultTable(source, /avg.ts/i, isHeader) ?? [])) {
    yield* fromTable(source, table)
  }
}

/** People's scripts keep llama-bench's record under a key of their own. */
function recordsIn(object: JsonObject): JsonObject[] {
  const isRecord = (value: unknown): value is JsonObject => isObject(value) && 'avg_ts' in value
  return isRecord(object) ? [object] : Object.values(object).flat().filter(isRecord)
}

function fromRecord(record: JsonObject, place: string): BenchRow {
  const test = shaped(RECORD, record, place)
  const settings = settingsIn(record)
  const billions = (name: string): number | null => Number(settings[name]) / 1e9 || null
  return {
    line: 1,
    model: modelName(test.model_filename) ?? test.model_type ?? null,
    lengths: { prompt: test.n_prompt, output: test.n_gen, depth: test.n_depth ?? 0 },
    settings,
    build: test.build_commit && `${test.build_commit} (${Number(test.build_number ?? 0)})`,
    chip: (Number(settings.n_gpu_layers) !== 0 && settings.gpu_info) || settings.cpu_info || null,
    weightsGb: billions('model_size'),
    paramsB: billions('model_n_params'),
    mean: test.avg_ts,
    sd: test.stddev_ts ?? null,
    values: test.samples_ts ?? undefined,
  }
}

function fromTable(source: Source, table: TextTable): Iterable<BenchRow> {
  const number = numberReader(table, NUMBERS)
  return readInTurn(source, drained(table.rows), (row) => {
    // A log line holds a few commas at most.
    if (row.cells.length <= Math.min(row.columns.length / 2, 8)) return []
    checkWidth(table, row, row.columns.findLastIndex(Boolean) + 1)
    const record: JsonObject = {}
    for (const [at, name] of row.columns.entries()) {
      record[name] = NUMBERS.includes(name) ? number(row, name) : (row.cells[at] ?? '')
    }
    return Object.assign(fromRecord(record, `${table.file}:${row.line}`), { line: row.line })
  })
}

function sqlTable({ text, file }: Source): TextTable {
  const rows: TextRow[] = []
  const columnsOf = memoized((names) => names.split(',').map((name) => name.trim()))
  const shared = memoized((cell) => cell)
  for (const { line, text: statement } of /INSERT INTO/i.test(text) ? linesOf(text) : []) {
    const [, names, values = ''] = INSERT.exec(statement) ?? []
    if (!names?.includes('avg_ts')) continue
    // llama-bench does not escape the quotes in its values, so only a quote, comma and quote ends one.
    const cells = values
      .replace(/^'|'\)(;[^']*|\s*)$/g, '')
      .split(/', ?'/)
      .map(shared)
    rows.push({ line, columns: columnsOf(names), cells })
  }
  return { file, delimiter: ',', rows }
}

/** A record's fields that are not results. */
function settingsIn(record: JsonObject): Record<string, string> {
  const plain = Object.entries(record).filter(([name, value]) => !NOT_SETTINGS.test(name) && typeof value !== 'object')
  return Object.fromEntries(plain.map(([name, value]) => [name, settingText(value)]))
}

/** Builds differ in whether they write a flag as a boolean or as a number, and spreadsheets add `.0`. */
function settingText(value: unknown): string {
  const written = String(typeof value === 'boolean' ? Number(value) : value).trim()
  return written.replace(/^(-?\d+)[.,]0+$/, '$1')
}
