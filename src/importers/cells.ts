import { quoted } from '../text/suggest.js'
import { type DecimalMark, isMissing, marksIn, readingsOf } from './numbers.js'
import { cellOf, refuseRow, type TextRow, type TextTable } from './table.js'
import { withoutUnit } from './units.js'

export type NumberReader = (row: TextRow, column: string) => number | null

/**
 * Reads a table's numbers. One such as `1,234` goes by the other cells, and is refused where they do not settle it.
 * A caller that lets rows go as it reads them names its columns in `settledFirst`.
 */
export function numberReader(table: TextTable, settledFirst: string[] = []): NumberReader {
  const marks = new Map(settledFirst.map((column) => [column, decimalMark(table, column)]))
  return (row, column) => {
    const text = figureIn(row, column)
    if (text === '' || isMissing(text)) return null
    const readings = readingsOf(text)
    const [point, comma] = [readings['.'], readings[',']]
    if (point === undefined || comma === undefined || point === comma) {
      const advice = 'Write digits alone, or leave the cell empty.'
      return point ?? comma ?? refuseRow(table, row, `${column} must be a number, not ${quoted(text)}. ${advice}`)
    }
    if (!marks.has(column)) marks.set(column, decimalMark(table, column))
    const mark = marks.get(column)
    if (mark) return mark === '.' ? point : comma
    const advice = 'Save the file with decimal points and no thousands separators.'
    return refuseRow(table, row, `${column} is ${quoted(text)}, which could mean ${point} or ${comma}. ${advice}`)
  }
}

/** A cell such as `585.24 ± 116.26`, whatever a change of encoding has made of the sign. */
export function spreadIn(
  table: Pick<TextTable, 'file'>,
  row: Pick<TextRow, 'line' | 'cells'>,
  cell: string,
): { mean: number; sd: number | null } | null {
  const text = cell.replace(/ ?(t|tok|tokens)\/s(ec)?$/i, '').replace(/(?<=\d)[ '’](?=\d{3}[.,]\d)/g, '')
  if (isMissing(text)) return null
  const parts = /^(\d[\d.,]*)(?:[^\d.,(]{1,12}(\d[\d.,]*))?$/.exec(text)?.slice(1) ?? []
  const [mean, sd] = parts.map((part = '') => readingsOf(part)).map((readings) => readings['.'] ?? readings[','])
  if (mean !== undefined) return { mean, sd: sd ?? null }
  return refuseRow(table, row, `${quoted(text)} is not a figure such as 12.34 ± 0.56. Correct it, or remove the row.`)
}

/** In a table with one value a row, the metric beside it has the unit. */
function figureIn(row: TextRow, column: string): string {
  return withoutUnit(cellOf(row, column), column === 'value' ? cellOf(row, 'metric') : column)
}

function decimalMark({ rows, delimiter }: TextTable, column: string): DecimalMark | undefined {
  const cells = rows.map((row) => figureIn(row, column))
  const own = marksIn(cells)
  if (own.size > 0) return only(own)
  const [hasPoint, hasComma] = ['.', ','].map((mark) => cells.some((cell) => cell.includes(mark)))
  if (hasPoint === hasComma) return undefined
  const elsewhere = only(marksIn(cellsOf(rows)))
  if (elsewhere) return elsewhere
  if (delimiter !== ';') return hasPoint ? '.' : undefined
  // Semicolons come from places that write 1.234 for a thousand; beside a bare 987, that reading is as likely.
  if (cells.some((cell) => /^\d{3}$/.test(cell)) && cells.some((cell) => /^\d[.,]\d{3}$/.test(cell))) return undefined
  return hasPoint ? '.' : ','
}

function* cellsOf(rows: TextRow[]): Generator<string> {
  for (const row of rows) yield* row.cells
}

function only(marks: Set<DecimalMark>): DecimalMark | undefined {
  return marks.size === 1 ? [...marks][0] : undefined
}
