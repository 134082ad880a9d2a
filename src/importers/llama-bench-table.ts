// llama-bench's Markdown table, and the tables that people make from it.
import { lengthsIn } from '../core/test-name.js'
import { drained } from '../text/groups.js'
import { memoized } from '../text/memo.js'
import { quoted } from '../text/suggest.js'
import { spreadIn } from './cells.js'
import type { BenchRow } from './llama-bench-rows.js'
import { isFigure, isTest, namesRate, type PastedRow, type PastedTable, withoutRate } from './pasted-tables.js'
import { leaveOut, readEach, readInTurn, type Source, takeTables } from './source.js'
import { columnName, refuseRow } from './table.js'

/** A column of rates. Where the test is in the header, the column has its own. */
type RateColumn = { at: number; name: string | null; test?: string }

const TEST_IN_HEADER = /(?<![a-z])(?:pp|tg)[ -]?\d+(?: ?@ ?(?:d|pp)\d+)?(?![\w])/i
const SPREAD = /^(std|sd\b|±)/i
/** Columns that hold neither a rate nor a setting. */
const OTHER_FIGURE = /speed.?up|ratio|gain|change|diff|delta|[%Δ]|mem|\bms\b|time|latency|\bppl\b|perplexity/i
const GB_PER: Record<string, number> = { gib: 2 ** 30 / 1e9, mib: 2 ** 20 / 1e9, gb: 1, mb: 1e-3 }
const SIZE = /^(\d+(?:[.,]\d+)?) ?([GM]i?B)$/i
const PARAMS = /^(\d+(?:[.,]\d+)?) ?([BM])$/

const lengthsOf = memoized(lengthsIn)

export function* pastedBenchRows(source: Source): Generator<BenchRow> {
  const isOwn = ({ header, rows }: PastedTable): boolean =>
    !header ||
    header.some((name) => TEST_IN_HEADER.test(name) && !OTHER_FIGURE.test(name)) ||
    (header.some(namesRate) && header.map(columnName).includes('test')) ||
    rows.some(({ cells }) => cells.some(isTest))
  for (const table of takeTables(source, isOwn)) yield* benchRowsOf(source, table)
}

/** Uses up the table's rows. `unnamed` is for a table that names no test: its rows get no lengths. */
export function* benchRowsOf(source: Source, table: PastedTable, unnamed = false): Generator<BenchRow> {
  // A first cell left blank stands for the one above it.
  let first = ''
  const rows = readInTurn(source, drained(table.rows), ({ line, cells }) => {
    if (/^(ratio|speed.?up|gain|change|diff\w*)$/i.test(cells[0] ?? '')) return []
    first = cells[0] || (cells.some(isTest) && !isFigure(first) ? first : '')
    return fromRow(source, table, { line, cells: [first, ...cells.slice(1)] }, unnamed)
  })
  // The sd is printed to two decimals, and all of a table's tests have the same number of runs.
  // So a row with an sd of 0 waits to see whether another has one.
  const waiting: BenchRow[] = []
  let repeated = false
  for (const row of rows) {
    repeated ||= Boolean(row.sd)
    if (waiting.length === 0 && row.sd !== 0) yield row
    else waiting.push(row)
    if (repeated) for (const own of drained(waiting)) yield Object.assign(own, { repeated })
  }
  yield* waiting
}

function fromRow(source: Source, table: PastedTable, row: PastedRow, unnamed: boolean): BenchRow[] {
  const { line, cells } = row
  const testAt = cells.findIndex(isTest)
  const header = table.header ?? guessedHeader(cells, testAt)
  const columns = rateColumns(header, cells, testAt)
  if (testAt < 0 && !unnamed && !columns.some(({ test }) => test)) {
    const label = cells[header.map(columnName).indexOf('test')]
    const problem = label ? `${quoted(label)} is not a test` : 'This row fits no header above it, and names no test'
    refuseRow(source, row, `${problem} such as pp512 or tg128. Correct it, or remove the row.`)
  }
  if (columns.length === 0) refuseRow(source, row, 'This row has no rate. Complete it, or remove it.')
  const described = header.flatMap((name, at): [string, string][] => {
    const isOther =
      at === testAt || columns.some((own) => own.at === at) || SPREAD.test(name) || OTHER_FIGURE.test(name)
    const key = columnName(name) || (at === 0 && 'row')
    return isOther || !key ? [] : [[key, cells[at] ?? '']]
  })
  const { model, model_name: modelName, ...settings } = Object.fromEntries(described)
  const [size, params] = [SIZE.exec(settings.size ?? ''), PARAMS.exec(settings.params ?? '')]
  const amount = (match: RegExpExecArray): number => Number(match[1]?.replace(',', '.'))
  return readEach(source, columns, ({ at, name, test = cells[testAt] ?? '' }) => {
    if (!test && !unnamed)
      return leaveOut(source, line, `No test says what the rate under ${quoted(header[at] ?? '')} is of.`)
    const spread = spreadIn(source, row, cells[at] ?? '')
    if (!spread?.mean) return leaveOut(source, line, `There is no rate under ${quoted(header[at] ?? '')}.`)
    const beside = SPREAD.test(header[at + 1] ?? '') ? spreadIn(source, row, cells[at + 1] ?? '')?.mean : undefined
    return {
      line,
      table,
      settings,
      column: name,
      build: table.build,
      unstated: 'default',
      lengths: lengthsOf(test),
      model: model || modelName || null,
      weightsGb: size && amount(size) * (GB_PER[size[2]?.toLowerCase() ?? ''] ?? 1),
      paramsB: params && amount(params) / (params[2] === 'M' ? 1000 : 1),
      mean: spread.mean,
      sd: spread.sd ?? beside ?? null,
      guessed: !table.header ? 'header' : namesRate(header[at] ?? '') ? undefined : 'unit',
    } satisfies BenchRow
  })
}

function rateColumns(header: string[], cells: string[], testAt: number): RateColumn[] {
  const hasUnits = header.some(namesRate)
  const columns = header.flatMap((heading, at): RateColumn[] => {
    const test = testAt < 0 ? TEST_IN_HEADER.exec(heading)?.[0] : undefined
    const cell = cells[at] ?? ''
    const follows =
      testAt >= 0 && at > testAt && isFigure(cell) && (cell.includes('±') || (!hasUnits && /[.,]/.test(cell)))
    const isRate = namesRate(heading) || ((test || follows) && !OTHER_FIGURE.test(heading))
    if (!isRate || SPREAD.test(heading)) return []
    return [{ at, test, name: columnLabel(heading.replace(test ?? '', '')) }]
  })
  const isShared = (own: RateColumn): boolean =>
    columns.some((other) => other !== own && other.name === own.name && other.test === own.test)
  return columns.map((own) => (isShared(own) ? { ...own, name: `${own.name ?? ''} column ${own.at + 1}`.trim() } : own))
}

/** `main` for `t/s (main)`; `null` for a heading that only gives the unit. */
export function columnLabel(heading: string): string | null {
  const words = withoutRate(heading).replace(/^\s*(avg|mean|ts)\b|[()[\]]/gi, ' ')
  return words.replace(/\s+/g, ' ').replace(/^[ ,:]+|[ ,:]+$/g, '') || null
}

/** llama-bench always prints the model, size, parameters and backend first, and the test and its rate last. */
function guessedHeader(cells: string[], testAt: number): string[] {
  const isWhole = SIZE.test(cells[1] ?? '') && PARAMS.test(cells[2] ?? '')
  return cells.map((cell, at) => {
    if (at === testAt) return 'test'
    if (at > testAt) return cell.includes('±') || cells.length === testAt + 2 ? 't/s' : ''
    if (at === 0 && !isFigure(cell)) return 'model'
    return SIZE.test(cell) ? 'size' : PARAMS.test(cell) ? 'params' : isWhole && at === 3 ? 'backend' : `cell ${at + 1}`
  })
}
