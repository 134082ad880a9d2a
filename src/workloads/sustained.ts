import { coldRequest } from './cold-prompt.js'
import { bodyOf, completion } from './completion.js'
import { stated, type Workload } from './workload.js'

/**
 * One short request after another until the time is up. Each starts from an empty context,
 * so a falling rate comes from the machine and not from a growing context.
 */
export const sustained: Workload = {
  size: (point, sources) => ({ ...completion.size(point, sources), fixedS: stated(point, 'durationS') }),
  async draft(point, sources, random, counter) {
    const body = await bodyOf(point, sources, random, counter)
    return async (nonce, own) => {
      const request = (turn: number) => coldRequest(body, stated(point, 'outputTokens'), `${nonce} ${turn}`, own)
      const first = await request(0)
      return {
        async next(turnsDone, elapsedMs) {
          if (turnsDone === 0) return first
          return elapsedMs < stated(point, 'durationS') * 1000 ? request(turnsDone) : undefined
        },
      }
    }
  },
}
