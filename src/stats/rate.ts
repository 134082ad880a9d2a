/** Shorter or coarser streams raise the two flags by chance. */
const FLAG_MIN_CHUNKS = 4
const FLAG_MIN_TOKENS = 128
const UNEVEN_RATIO = 1.02
const SLOWING_SAG = 0.9

export type StreamRate = {
  /** Tok/s: the tokens after the first chunk, over the time after it. */
  rate: number
  /** Tok/s by least squares through all chunks; a diagnostic only. */
  slope: number
  /** The rate of the last third over that of the first; `null` when the stream is too short to have thirds. */
  sag: number | null
  /** The slope and the rate disagree, as they do when the stream stalls. */
  uneven: boolean
  slowing: boolean
}

/** From the arrival times of the chunks that carry tokens, and how many each holds. `null` when no time passes. */
export function streamRate(atMs: ArrayLike<number>, counts: ArrayLike<number>): StreamRate | null {
  const totals = runningTotals(counts)
  const rateBetween = (from: number, to: number): number | null => {
    const tokens = (totals[to] ?? 0) - (totals[from] ?? 0)
    const spanMs = (atMs[to] ?? 0) - (atMs[from] ?? 0)
    return spanMs > 0 && tokens > 0 ? (1000 * tokens) / spanMs : null
  }
  const last = atMs.length - 1
  const rate = last < 1 ? null : rateBetween(0, last)
  if (rate === null) return null

  const third = Math.floor(last / 3)
  const [early, late] = [rateBetween(0, third), rateBetween(last - third, last)]
  const sag = early === null || late === null ? null : late / early
  const slope = 1000 * slopeOf(atMs, totals)
  const longEnough = atMs.length >= FLAG_MIN_CHUNKS && Math.round(totals[last] ?? 0) >= FLAG_MIN_TOKENS
  return {
    rate,
    slope,
    sag,
    uneven: longEnough && Math.abs(Math.log(slope / rate)) > Math.log(UNEVEN_RATIO),
    slowing: longEnough && sag !== null && sag < SLOWING_SAG,
  }
}

function runningTotals(counts: ArrayLike<number>): Float64Array {
  const totals = new Float64Array(counts.length)
  let total = 0
  for (let index = 0; index < counts.length; index++) {
    total += counts[index] ?? 0
    totals[index] = total
  }
  return totals
}

/** Not `fitLine`: this runs over every chunk of a run, so it copies nothing. */
function slopeOf(xs: ArrayLike<number>, ys: Float64Array): number {
  let sumX = 0
  for (let index = 0; index < xs.length; index++) sumX += xs[index] ?? 0
  const meanX = sumX / xs.length
  let [sxx, sxy] = [0, 0]
  for (let index = 0; index < xs.length; index++) {
    const x = (xs[index] ?? 0) - meanX
    sxx += x * x
    sxy += x * (ys[index] ?? 0)
  }
  return sxy / sxx
}
