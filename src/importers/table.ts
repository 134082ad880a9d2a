import { stripVTControlCharacters } from 'node:util'
import { CsvError, parse } from 'csv-parse/sync'
import { TareError } from '../core/error.js'
import { memoized } from '../text/memo.js'
import { quoted } from '../text/suggest.js'
import { MAX_ROWS, OverLimit } from './lines.js'
import { isUnitsRow } from './units.js'

/** One row under a header. Column names are lower case, with `_` between words: `T/s (req)` is `t_s_req`. */
export type TextRow = { line: number; columns: string[]; cells: string[] }
export type TextTable = { file: string; delimiter: string; rows: TextRow[] }
type IsHeader = (columns: string[]) => boolean
type Line = { line: number; cells: string[] }

const DELIMITERS = [',', ';', '\t', '|']
/** A pasted log may come before the header. */
const MAX_CHARS_ABOVE = 1_000_000
const MAX_HEADER_CHARS = 10_000
const MAX_COLUMNS = 1000
/** The parser's own copy of a whole file's cells would take several times the file's size. */
const LINES_AT_ONCE = 500

/**
 * A delimited or Markdown table as people save it; `undefined` when no line is such a header.
 * Titles, notes, units, totals, empty rows and repeated headers are left out.
 */
export function readTextTable(text: string, file: string, isHeader: IsHeader): TextTable | undefined {
  // Besides its rows, a table has a header, and its last line an end.
  const lines = text.split('\n', MAX_ROWS + 3)
  let above = 0
  for (const [index, line] of lines.entries()) {
    if (line.length > MAX_HEADER_CHARS) continue
    above += line.length + 1
    if (above > MAX_CHARS_ABOVE) break
    const delimiter = DELIMITERS.find((mark) => line.includes(mark) && isHeader(line.split(mark).map(columnName)))
    if (delimiter === undefined) continue
    if (lines.length > MAX_ROWS + 2) {
      throw new OverLimit('input', `${file} is over the limit of ${MAX_ROWS} lines for a table. Split it.`)
    }
    const isMarkdown = delimiter === '|' && (/^[\s>]*\|/.test(line) || isRule((lines[index + 1] ?? '').split('|')))
    const body = isMarkdown ? markdownLines(lines, index) : delimitedLines(lines, index, delimiter, file)
    return { file, delimiter, rows: rowsOf(body, isHeader, file) }
  }
  return undefined
}

/** The same for another tool's results. Most files are spared the search by `marker`. */
export function resultTable(
  { text, file }: { text: string; file: string },
  marker: RegExp,
  isHeader: IsHeader,
): TextTable | undefined {
  return marker.test(text.slice(0, 2 * MAX_CHARS_ABOVE)) ? readTextTable(text, file, isHeader) : undefined
}

export function cellOf({ columns, cells }: TextRow, column: string): string {
  const place = columns.indexOf(column)
  return place < 0 ? '' : (cells[place] ?? '')
}

export function refuseRow({ file }: Pick<TextTable, 'file'>, { line }: Line, message: string): never {
  throw new TareError('input', `${file}:${line}: ${message}`)
}

/** A line of a log is left out. A row of figures under a test that is not known must not go missing without a word. */
export function skipRow(table: TextTable, row: TextRow, test: string): [] {
  const rate = ['t_s', 't_s_total', 't_s_mean'].map((column) => cellOf(row, column)).join('')
  if (!/^\d/.test(rate)) return []
  return refuseRow(table, row, `${quoted(test)} is not a test such as pp512 or tg128. Correct it, or remove the row.`)
}

/** Refuses a row whose cells cannot be matched with the header's columns. */
export function checkWidth(table: TextTable, row: TextRow, needed: number): void {
  if (row.cells.length === row.columns.length && row.columns.at(-1) && row.cells.length >= needed) return
  const beyond = row.cells.slice(row.columns.findLastIndex(Boolean) + 1)
  if (!beyond.some(Boolean) && row.cells.length >= needed) return
  const advice = beyond.some(Boolean)
    ? `Put quotes around a cell that holds ${quoted(table.delimiter)}, such as a decimal comma, or name the column.`
    : 'Complete the row, or remove it.'
  refuseRow(table, row, `This row has ${row.cells.length} cells and the header has ${row.columns.length}. ${advice}`)
}

function rowsOf(lines: Line[], isHeader: IsHeader, file: string): TextRow[] {
  let columns: string[] | undefined
  const rows: TextRow[] = []
  for (const [index, line] of lines.entries()) {
    const filled = line.cells.filter(Boolean)
    const isNote = filled.length === 1 && !/^\d/.test(filled[0] ?? '')
    if (filled.length === 0 || isNote || isRule(line.cells) || isTotal(filled)) continue
    const names = filled.some((cell) => /^[\d.,]+$/.test(cell)) ? [] : line.cells.map(columnName)
    if (isHeader(names)) columns = checkedColumns(names, line, file)
    else if (!columns || line.cells[0]?.startsWith('# ') || isUnitsRow(line.cells, columns)) continue
    else if (names.length > 0 && lines[index + 1]?.cells.some((cell) => /^:?---+:?$/.test(cell))) columns = undefined
    else rows.push({ line: line.line, cells: line.cells, columns })
  }
  return rows
}

function checkedColumns(names: string[], line: Line, file: string): string[] {
  if (names.length > MAX_COLUMNS) refuseRow({ file }, line, `This header is over the limit of ${MAX_COLUMNS} columns.`)
  const twice = names.find((name, place) => name !== '' && names.indexOf(name) !== place)
  if (twice) refuseRow({ file }, line, `The column ${quoted(twice)} is there twice. Remove or rename one.`)
  return names
}

function delimitedLines(lines: string[], start: number, delimiter: string, file: string): Line[] {
  const options = {
    delimiter,
    record_delimiter: '\n',
    relax_column_count: true,
    relax_quotes: true,
    ltrim: delimiter !== '\t',
  }
  const read: Line[] = []
  let line = start
  // The parser can count lines, but that doubles its time.
  const add = (cells: string[]): void => {
    line++
    for (const cell of cells) if (cell.includes('\n')) line += cell.split('\n').length - 1
    read.push({ line, cells: cells.map(tidy) })
  }
  for (let count = LINES_AT_ONCE; line < lines.length; ) {
    const text = `${lines.slice(line, line + count).join('\n')}\n`
    try {
      parse(text, options).forEach(add)
      count = LINES_AT_ONCE
    } catch (error) {
      if (!(error instanceof CsvError)) throw error
      const isRest = line + count >= lines.length
      if (error.records) parse(text, { ...options, to: Number(error.records) }).forEach(add)
      const advice = 'A quote opens here and is never closed. Close it, or remove it.'
      if (isRest) refuseRow({ file }, { line: line + 1, cells: [] }, advice)
      // A quoted cell may go on in the next lines.
      count = error.records ? LINES_AT_ONCE : count * 16
    }
  }
  return read
}

function markdownLines(lines: string[], start: number): Line[] {
  return lines.slice(start).map((text, index) => ({
    line: start + index + 1,
    cells: text.split(/(?<!\\)\|/).map((cell) => tidy(cell.replace(/\*\*|`/g, '').replaceAll('\\|', '|'))),
  }))
}

/** A space between a closing quote and the delimiter leaves the quotes in the cell. Cells that are alike share one string. */
export const tidy = memoized((cell) => {
  const text = stripVTControlCharacters(cell)
    .replace(/[\u200b\ufeff]/g, '')
    .replaceAll('\u00a0', ' ')
    .trim()
  return /^".*"$/.test(text) && text !== cell ? text.slice(1, -1).trim() : text
})

export const columnName = memoized((cell) => (cell.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join('_'))

/** The row that a spreadsheet puts under a table. */
function isTotal(cells: string[]): boolean {
  return (
    /^((grand )?totals?|sum|average):?$/i.test(cells[0] ?? '') &&
    cells.slice(1).every((cell) => /^[-\d\s.,]+$/.test(cell))
  )
}

function isRule(cells: string[]): boolean {
  return cells.some((cell) => cell.includes('--')) && cells.every((cell) => /^[\s>:=-]*$/.test(cell))
}
