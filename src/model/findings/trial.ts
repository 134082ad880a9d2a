import type { Wording } from './wording.js'

/** Findings about one trial's request and reply. */
export const TRIAL_FINDINGS = {} satisfies Record<string, Wording>
