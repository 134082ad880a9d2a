import { ALPHA } from './estimate.js'

const LOOK_BLOCKS = [4, 6, 10, 14, 20, 30, 44]

/** The share of the error rate that all the early looks divide between them. */
const EARLY_SHARE = 0.2

/** The blocks after which a run with this cap may stop early. */
export function earlyLooks(cap: number): number[] {
  return LOOK_BLOCKS.filter((block) => block < cap)
}

/** The error rate of each early look. By the union bound, all looks together err at most `ALPHA` of the time. */
export function earlyAlpha(cap: number): number {
  return (EARLY_SHARE * ALPHA) / earlyLooks(cap).length
}

/** The error rate after the last planned block. */
export function finalAlpha({ blocks, stopEarly }: { blocks: number; stopEarly: boolean }): number {
  return stopEarly && earlyLooks(blocks).length > 0 ? CUT_SHORT_ALPHA : ALPHA
}

/** The error rate of a run that a crash or a time budget ended, or that is still going. */
export const CUT_SHORT_ALPHA = ALPHA - EARLY_SHARE * ALPHA
