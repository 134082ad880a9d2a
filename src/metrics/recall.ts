import type { TrialResult, Turn } from '../model/trial.js'
import { scoreNeedles } from '../workloads/recall.js'
import { replyOf } from './reply.js'

export function needlesOf(turns: Turn[]): TrialResult['needles'] {
  return turns.flatMap((turn) => {
    if (!turn.request.needles) return []
    const { answer, reasoning } = replyOf(turn)
    return scoreNeedles(turn.request.needles, `${reasoning}\n${answer}`)
  })
}

/** 0 is a real result here: no fact was found. */
export function recallOf(needles: TrialResult['needles']): number | null {
  return needles.length > 0 ? needles.filter((needle) => needle.found).length / needles.length : null
}
