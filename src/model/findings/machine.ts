import type { Wording } from './wording.js'

/** Findings about the machine and its gates. */
export const MACHINE_FINDINGS = {} satisfies Record<string, Wording>
