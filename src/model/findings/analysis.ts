import type { Wording } from './wording.js'

/** Findings about a comparison. */
export const ANALYSIS_FINDINGS = {} satisfies Record<string, Wording>
