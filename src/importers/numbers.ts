export type DecimalMark = '.' | ','

const MISSING = /^(|[-–—?]|#?n\/?a|nan|null|nil|none|\\n|[-+]?inf(inity)?|#(div\/0|value|num)!)$/i
const WITH_POINT = /^[-+]?(\d+|[1-9]\d{0,2}(,\d{2,3})*,\d{3}|(?=\.\d))(\.\d*)?(e[-+]?\d+)?$/i
const MAX_CHARS = 400

/** How spreadsheets, R, pandas and people write "no value". */
export function isMissing(text: string): boolean {
  return MISSING.test(text)
}

/** A number's value under each decimal mark that it can be read with. `1,234` has two; text has none. */
export function readingsOf(text: string): Partial<Record<DecimalMark, number>> {
  if (text.length > MAX_CHARS) return {}
  const plain = text
    .normalize('NFKC')
    .replace(/^'/, '')
    .replaceAll('−', '-')
    .replace(/(?<=\d)[ '’_](?=\d{3}(?!\d))/g, '')
  const swapped = plain.replace(/[.,]/g, (mark) => (mark === '.' ? ',' : '.'))
  return { '.': withPoint(plain), ',': withPoint(swapped) }
}

/** The decimal marks that these cells prove, as `12,5` proves the comma. */
export function marksIn(cells: Iterable<string>): Set<DecimalMark> {
  const marks = new Set<DecimalMark>()
  for (const cell of cells) {
    const readings = /[.,]/.test(cell) ? readingsOf(cell) : {}
    if (readings['.'] === undefined && readings[','] !== undefined) marks.add(',')
    if (readings[','] === undefined && readings['.'] !== undefined) marks.add('.')
  }
  return marks
}

function withPoint(text: string): number | undefined {
  const value = WITH_POINT.test(text) ? Number(text.replaceAll(',', '')) : Number.NaN
  return Number.isFinite(value) ? value : undefined
}
