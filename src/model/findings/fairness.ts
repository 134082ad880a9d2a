import type { Wording } from './wording.js'

/** Findings about whether two arms make a fair pair. */
export const FAIRNESS_FINDINGS = {} satisfies Record<string, Wording>
