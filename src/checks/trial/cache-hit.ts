import { countsOf } from '../../metrics/counts.js'
import { finding } from '../../model/finding.js'
import type { Turn } from '../../model/trial.js'
import { PREFIX_LENGTH } from '../../workloads/prefix.js'
import { whole } from '../phrases.js'
import { anyWholeTurn } from './each-turn.js'

/** The opening of a usual chat template, with its default system message. */
const USUAL_OPENING_TOKENS = 40

/** A reported hit on a cold prompt. What comes before the end of the fresh prefix is no hit. */
export const cacheHit = anyWholeTurn((turn, { identity }) => {
  const { prompt, cached } = countsOf(turn)
  if (!turn.request.cold || cached === null) return undefined
  const served = prompt ?? turn.request.built.tokens
  const templated = 'messages' in turn.request.input || identity?.rawPrompts === false
  const harmless = openingTokens(turn, served, templated) + Math.min(PREFIX_LENGTH, served / 2)
  if (cached <= harmless) return undefined
  return finding('cache-hit', `The engine took ${whole(cached)} of ${whole(served)} prompt tokens from its cache.`)
})

/** The most that can stand before the prefix: whatever the server added to the text that was built. */
function openingTokens({ request }: Turn, served: number, templated: boolean): number {
  const added = Math.max(0, served - request.built.tokens)
  // Some servers put even a raw prompt through the template, without saying so.
  if (!templated) return Math.min(added, USUAL_OPENING_TOKENS)
  return Math.max(added, Math.min(USUAL_OPENING_TOKENS, served / 2))
}
