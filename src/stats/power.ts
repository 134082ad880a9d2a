import { MIN_BLOCKS } from './estimate.js'
import { tCritical } from './student.js'

/** The chance of a verdict that a plan aims for. */
export const POWER = 0.8

/** `pairSd` is the sd of the blocks' log ratios: √2 times one trial's log sd. `alpha` is that of one interval. */
type Noise = { pairSd: number; alpha: number }

/** The smallest ratio above 1 that `blocks` blocks tell from 1 with that power; `null` when too few for a verdict. */
export function detectableRatio({ blocks, ...noise }: Noise & { blocks: number }): number | null {
  return blocks < MIN_BLOCKS ? null : Math.exp(detectableLog(noise, blocks, blocks - 1))
}

/** The fewest blocks that detect a log ratio of this size: even, so that the order is mirrored. Infinite for 0. */
export function blocksNeeded({ logEffect, ...noise }: Noise & { logEffect: number }): number {
  const effect = Math.abs(logEffect)
  // The normal approximation is never too high, and within a few blocks of the answer.
  const atLeast = (detectableLog(noise, 1, Number.POSITIVE_INFINITY) / effect) ** 2
  if (!(atLeast < Number.MAX_SAFE_INTEGER)) return Number.POSITIVE_INFINITY
  let blocks = 2 * Math.ceil(Math.max(MIN_BLOCKS, atLeast) / 2)
  while (detectableLog(noise, blocks, blocks - 1) > effect) blocks += 2
  return blocks
}

function detectableLog({ pairSd, alpha }: Noise, blocks: number, df: number): number {
  return ((tCritical(alpha, df) + tCritical(2 * (1 - POWER), df)) * pairSd) / Math.sqrt(blocks)
}
