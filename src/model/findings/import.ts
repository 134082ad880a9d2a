import type { Wording } from './wording.js'

/** Findings about another tool's results. */
export const IMPORT_FINDINGS = {} satisfies Record<string, Wording>
