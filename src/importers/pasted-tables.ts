// The tables of a post, found among its prose and logs, with the damage that pasting does to them.
import { parse } from 'csv-parse/sync'
import { pastedLines, refuseTooMany } from './lines.js'
import { tidy } from './table.js'

export type PastedRow = { line: number; cells: string[] }

/** Rows that have no header, or do not fit the one above them, make a table with a `header` of `null`. */
export type PastedTable = { header: string[] | null; rows: PastedRow[]; hasRates: boolean; build?: string }

/** `isFramed` is false for a Markdown table with no pipes at its sides. */
type Head = { header: string[]; separator: string; hasRates: boolean; hasTests: boolean; isFramed: boolean }

const RATE = /(?<![a-z])(t\/s|tps|tok(en)?s? ?(\/|per) ?s(ec(ond)?)?)(?![a-z])/i
const TEST = /^(pp[ -]?\d+( ?\+ ?tg[ -]?\d+)?|tg[ -]?\d+)( ?@ ?(d|pp)\d+)?$/i
const MENTIONS_TEST = /(?<![a-z])(pp|tg)[ -]?\d/i
const SWEEP =
  /^[#* ]*(pp|tg|prefill|decode|prompt processing|(?:text |token )?generation)(?: sweep| speed| \(?t\/s\)?)*[*:\s]*$/i
const RULE = /^:?[-=]+:?$/
/** llama-bench prints this under its table. */
const BUILD = /^\W{0,3}build: ([\da-f]{6,40} \(\d+\)|unknown \(\d+\))/i
/** A command line with a regular expression, such as `-ot "blk.(3|4|5)"`, is no row. */
const ALTERNATIVES = /^[^|]*\([^\s|()]*\|\S/
/** A spreadsheet or a browser leaves one of these in place of the pipes. */
const SEPARATORS = ['\t', ';', ',', '  ']

export const isTest = (cell: string): boolean => TEST.test(cell)
export const namesRate = (heading: string): boolean => RATE.test(heading)
export const withoutRate = (heading: string): string => heading.replace(RATE, ' ')
export const isFigure = (cell: string): boolean => /^[-+~]?\d[\d.,]*([^\d.,a-z]{1,12}\d[\d.,]*)?$/i.test(cell)

export function pastedTables(text: string, file: string): PastedTable[] {
  const tables: PastedTable[] = []
  let head: Head | undefined
  let open: PastedTable | undefined
  /** The tables that the next build line speaks for. */
  let unbuilt: PastedTable[] = []
  let [above, twoAbove, rows] = ['', '', 0]
  const begin = (header: string[], separator = '|', written = ''): void => {
    const hasTests = header.some((name) => MENTIONS_TEST.test(name))
    head = { header, separator, hasRates: header.some(namesRate), hasTests, isFramed: /^\||\|\s*$/.test(written) }
    open = undefined
    unbuilt = []
  }
  for (const { line, text: own } of pastedLines(text)) {
    const build = BUILD.exec(own)?.[1]
    for (const table of build ? unbuilt.splice(0) : []) table.build = build
    if (build) head = undefined
    // Rows under a new caption are a new table, though they may share the old header.
    if (build || /^(#+ |\*\*)[^|]*$|^[^|:]+:\s*$/.test(own)) open = undefined
    const separator = own.includes('|') && !ALTERNATIVES.test(own) ? '|' : separatorOf(own, head?.separator)
    const cells = separator ? cellsOf(own, separator) : []
    const ruleAt = cells.findIndex((cell) => RULE.test(cell))
    if (cells.length > 1 && cells.every((cell) => RULE.test(cell) || cell === '') && ruleAt >= 0) {
      // A terminal may have wrapped the header.
      const header = [above, twoAbove + above].map((joined) => cellsOf(joined, separator ?? '|'))
      const fitting = header.find(({ length }) => length === cells.length)
      const names = fitting && withSweepNamed(fitting, twoAbove)
      if (names && !names.some(isFigure)) {
        // One with tests for its names has passed for a row until now.
        if (open?.rows.at(-1)?.line === line - 1) open.rows.pop()
        begin(names, separator, above)
      }
    } else if (isHeader(cells)) begin(ruleAt > 1 ? cells.slice(0, ruleAt - 1) : cells, separator, own)
    else if (cells.length > 1) {
      const fitted = head && fitTo(head, cells, own)
      const named = cells.some(isTest) || (separator === '|' && MENTIONS_TEST.test(own) && own.includes('±'))
      const figures = cells.filter(isFigure).length
      const underRates = head && (head.hasRates || head.hasTests) && separator === head.separator
      const belongs = underRates && figures > 0 && (fitted || /^\||\|\s*$/.test(own))
      if ((named && (figures > 0 || underRates || own.includes('±'))) || belongs || isBareSweep(cells, figures)) {
        const header = fitted && head ? head.header : null
        if (open?.header !== header) {
          open = { header, rows: [], hasRates: header?.some(namesRate) ?? false }
          tables.push(open)
          unbuilt.push(open)
        }
        open.rows.push({ line, cells: fitted ?? cells })
        refuseTooMany(++rows, file)
      }
    }
    if (own.trim() !== '') [above, twoAbove] = [own, above]
  }
  return tables
}

/** A header that says so by its own words, with or without a rule under it. */
function isHeader(cells: string[]): boolean {
  const names = cells.filter((cell) => cell.length < 50)
  const hasKey = names.some((name) => /^(test|task|pp|n.kv|model)$/i.test(name))
  return hasKey && names.some(namesRate) && !cells.some(isFigure)
}

/**
 * Under a caption such as `PP sweep`, columns named 1, 2, 4 and so on hold that phase's rates.
 * The numbers could be lengths, depths or threads, so they stay the columns' names.
 */
function withSweepNamed(header: string[], caption: string): string[] {
  const phase = SWEEP.exec(caption)?.[1]
  const isStep = (name: string): boolean => /^\d+$/.test(name)
  if (!phase || header.filter(isStep).length < 2) return header
  return header.map((name) => (isStep(name) ? `${phase} t/s (${name})` : name))
}

/** A row of llama-sweep-bench or llama-batched-bench: lengths, then each time beside the rate that it gives. */
function isBareSweep(cells: string[], figures: number): boolean {
  if (figures !== cells.length || (figures !== 7 && figures !== 10)) return false
  const [prompt = 0, , , ...rest] = cells.map(Number)
  const [timeS = 0, rate = 0] = figures === 7 ? rest : rest.slice(1)
  return Math.abs((timeS * rate) / (prompt * (figures === 7 ? 1 : Number(cells[2]))) - 1) < 0.05
}

function separatorOf(line: string, current?: string): string | undefined {
  if (current && current !== '|' && line.trim().includes(current)) return current
  if (!RATE.test(line) && !(MENTIONS_TEST.test(line) && line.includes('±'))) return undefined
  return SEPARATORS.find((separator) => {
    const cells = line.includes(separator) ? cellsOf(line, separator) : []
    return cells.length > 1 && (isHeader(cells) || (separator !== ',' && cells.some(isTest)))
  })
}

function cellsOf(line: string, separator: string): string[] {
  const plain = line.replace(/\*\*|`/g, '').replace(/ {2,}(?=±)|(?<=±) {2,}/g, ' ')
  if (separator === '  ') return plain.trim().split(/ {2,}/).map(tidy)
  if (separator !== '|') return delimited(plain, separator).map(tidy)
  const cells = plain.split(/(?<!\\)\|/).map((cell) => tidy(cell.replaceAll('\\|', '|')))
  const isEdge = (cell = ''): boolean => /^["',;]*$/.test(cell)
  return cells.slice(isEdge(cells[0]) ? 1 : 0, isEdge(cells.at(-1)) ? -1 : undefined)
}

function delimited(line: string, delimiter: string): string[] {
  if (!line.includes('"')) return line.split(delimiter)
  const options = { delimiter, relax_quotes: true, skip_records_with_error: true }
  return parse(line, options)[0] ?? []
}

/** A row's cells under this header. A log may have printed onto the same line, before or after the row. */
function fitTo({ header: { length: width }, isFramed }: Head, cells: string[], line: string): string[] | undefined {
  if (cells.length === width) return cells
  // With no frame, a pipe at the side of a row stands beside an empty cell.
  const whole = isFramed || !line.includes('|') ? [] : cellsOf(`|${line}|`, '|')
  if (whole.length === width) return whole
  if (cells.length > width && cells.slice(width).every((cell) => cell === '')) return cells.slice(0, width)
  if (cells.length !== width + 1 || !line.includes('|')) return undefined
  const [opens, closes] = [line.startsWith('|'), line.trimEnd().endsWith('|')]
  if (opens && !closes && !isFigure(cells[width] ?? '')) return cells.slice(0, width)
  return closes && !opens && /^=|:/.test(cells[0] ?? '') ? cells.slice(1) : undefined
}
