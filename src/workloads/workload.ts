import type { TokenCounter } from '../model/engine.js'
import type { WorkloadPoint } from '../model/protocol.js'
import type { Sources } from '../model/scenario.js'
import type { Request } from '../model/trial.js'
import type { Random } from '../stats/random.js'

/** One trial's requests. `next` gives `undefined` when the trial is over. */
export type Script = { next(turnsDone: number, elapsedMs: number): Promise<Request | undefined> }

/** What all arms of a block share. Each arm makes its own script from it, with its own nonce and counter. */
export type Draft = (nonce: string, counter?: TokenCounter) => Promise<Script>

export type Size = {
  /** Tokens to prefill and to decode over the whole trial. */
  prompt: number
  output: number
  /** The trial takes this long whatever the speed. */
  fixedS?: number
  /** Bounds on the context that its longest request fills. The lower one leaves out what is only a cap. */
  context: { atLeast: number; atMost: number }
}

export type Workload = {
  /** Throws a `TareError` for a point that cannot be built. */
  size(point: WorkloadPoint, sources: Sources): Size
  draft(point: WorkloadPoint, sources: Sources, random: Random, counter?: TokenCounter): Promise<Draft>
}

/** A length that the protocol's parser fills in for this kind of workload. */
export function stated(point: WorkloadPoint, key: 'promptTokens' | 'outputTokens' | 'needles' | 'durationS'): number {
  const value = point[key]
  if (value === undefined) throw new Error(`Workload ${point.name} has no ${key}.`)
  return value
}

export function scriptOf(requests: Request[]): Script {
  return { next: async (turnsDone) => requests[turnsDone] }
}
