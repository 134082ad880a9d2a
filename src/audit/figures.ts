// A claim's figure, as people write it.

import type { ClaimedFigure, Printed } from '../core/claim.js'
import { metricNamed } from '../core/metric.js'
import { QUALITY_METRICS } from '../core/quality.js'

const HEDGE = /^(~|≈|about|around|roughly)\s*/
const COMPARATIVE = /\s*\b(faster|slower|higher|more|lower|less|as fast|speed-?up)$/
const RANGE = /(?<=[\dx×%])\s*(?:to|–|—|-|\.\.)\s*(?=[-+]?[\d.])/

/** Takes `1.49`, `1.49x` and `1,49`; `1,234` could be either of two numbers, and is none. */
export function readPrinted(written: string): Printed | undefined {
  if (/^[1-9]\d{0,2},\d{3}\D*$/.test(written.trim())) return undefined
  const match = /^\+?(\d*)(?:[.,](\d*))?(?:e([-+]?\d+))?\s*[x×]?$/i.exec(written.trim())
  const [, whole = '', decimals = '', exponent = '0'] = match ?? []
  const value = Number(`${whole}.${decimals}e${exponent}`)
  if (!(value > 0 && Number.isFinite(value))) return undefined
  // "About 230" may be rounded to tens; two digits always count.
  const roundZeros = decimals === '' ? Math.min(/0*$/.exec(whole)?.[0].length ?? 0, Math.max(0, whole.length - 2)) : 0
  return { value, rounding: 10 ** (Number(exponent) - decimals.length + roundZeros) / 2 }
}

/** `1.49x`, `-23%`, `30 to 50% faster`, `[1.3, 1.5]`, or a word: `equivalent`, `higher`, `lower`. */
export function readRatio(written: string | string[], metric: string): ClaimedFigure | undefined {
  const text = joined(written)
  if (text === 'equivalent') return { kind: 'equivalent' }
  if (text === 'higher' || text === 'lower') return { kind: 'direction', side: text }
  const word = COMPARATIVE.exec(text)?.[1]
  const parts = text.replace(COMPARATIVE, '').split(RANGE)
  const isPercent = parts.at(-1)?.endsWith('%') ?? false
  const ends = parts.map((part) => (isPercent ? fromPercent : fromFactor)(part, word, metric))
  return spanning('ratio', ends, word !== undefined || isPercent)
}

/** `230`, `about 230 tok/s`, or a range. */
export function readClaimedValue(written: string | string[], metric: string): ClaimedFigure | undefined {
  const unit = metricNamed(metric).unit.toLowerCase()
  const parts = joined(written)
    .replaceAll(unit, '')
    .replaceAll(unit === 'tok/s' ? 't/s' : '', '')
    .split(RANGE)
  const isShare = Object.entries(QUALITY_METRICS).some(([name, { scale }]) => name === metric && scale === 'share')
  const isPercent = isShare && parts.at(-1)?.endsWith('%')
  return spanning(
    'value',
    parts.map((part) => [readPrinted(isPercent ? `${part.replace('%', '').trim()}e-2` : part)]),
  )
}

function joined(written: string | string[]): string {
  return [written].flat().join(' to ').toLowerCase().replaceAll('−', '-').trim().replace(HEDGE, '')
}

function spanning(
  kind: 'ratio' | 'value',
  ends: (Printed | undefined)[][],
  anyOrder = false,
): ClaimedFigure | undefined {
  const all = ends.flat().filter((end) => end !== undefined)
  if (ends.length > 2 || all.length < ends.flat().length) return undefined
  if (anyOrder) all.sort((a, b) => a.value - b.value)
  const [low, high] = [all[0], all.at(-1)]
  return low && high && low.value <= high.value ? { kind, low, high } : undefined
}

/** Whether the word says that the metric went up (1) or down (-1). "Faster" is less of a time. */
function signOf(word: string, metric: string): number {
  if (word === 'higher' || word === 'more') return 1
  if (word === 'lower' || word === 'less') return -1
  return (word === 'slower' ? -1 : 1) * (metricNamed(metric).better === 'higher' ? 1 : -1)
}

function fromFactor(part: string, word: string | undefined, metric: string): (Printed | undefined)[] {
  const factor = readPrinted(part)
  // "0.8x slower" already gives the ratio, and "2x slower" its inverse.
  const inverts = factor && word && signOf(word, metric) < 0 && (factor.value > 1 || word === 'as fast')
  return [inverts ? inverse(factor) : factor]
}

/** A bare `23%` could be a gain, a loss or a share, and is none. */
function fromPercent(part: string, word: string | undefined, metric: string): (Printed | undefined)[] {
  const [, mark, digits = ''] = /^([-+]?)\s*(.*?)\s*%?$/s.exec(part) ?? []
  const percent = readPrinted(digits)
  const sign = word ? signOf(word, metric) : Number(`${mark}1`)
  if (!percent || word === 'as fast' || (word ? mark === '-' && sign > 0 : !mark)) return [undefined]
  const by = (direction: number): Printed => ({
    value: Number((1 + (direction * percent.value) / 100).toPrecision(12)),
    rounding: percent.rounding / 100,
  })
  // Of a time, people say "30% faster" both for 30% less of it and for 30% more speed.
  const readings = word === 'faster' && sign < 0 ? [by(-1), inverse(by(1))] : [by(sign)]
  const possible = readings.filter(({ value }) => value > 0)
  return possible.length > 0 ? possible : [undefined]
}

function inverse({ value, rounding }: Printed): Printed {
  return { value: 1 / value, rounding: 1 / (value - rounding) - 1 / value }
}
