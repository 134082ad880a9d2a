import { finding } from '../../model/finding.js'
import { eachPairAndPoint, type Side } from './pairs.js'

/** Two builds of one model may differ on a fact that both barely recall. Past this gap, they saw different prompts. */
const LOST_SHARE = 0.3
const MIN_LOST_FACTS = 2
const LOW_SHARE = 0.3

/** The arm that lost the facts comes first in the finding's `arms`. */
export const recall = eachPairAndPoint((arm, baseline, point) => {
  const [a, b] = [tally(arm), tally(baseline)]
  if (a.asked === 0 || b.asked === 0) return undefined
  const [worse, better] = a.found < b.found ? [a, b] : [b, a]
  const seen = `In ${point.name}, ${worse.name} found ${worse.found} of ${worse.asked} facts and ${better.name} ${better.found}.`
  if (better.found - worse.found >= Math.max(MIN_LOST_FACTS, LOST_SHARE * better.asked)) {
    return { ...finding('recall-lost', seen), arms: [worse.name, better.name] }
  }
  return better.found < LOW_SHARE * better.asked ? finding('recall-low', seen) : undefined
})

function tally({ name, results }: Side): { name: string; found: number; asked: number } {
  const needles = results.flatMap((result) => result.needles)
  return { name, found: needles.filter((needle) => needle.found).length, asked: needles.length }
}
