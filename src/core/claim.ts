import type { Interval } from './analysis.js'
import type { Finding } from './finding.js'
import type { ImportedResult } from './imported.js'
import type { Setup } from './setup.js'

/** A figure as it was printed: `1.49` stands for anything that rounds to it, which is `value` ± `rounding`. */
export type Printed = { value: number; rounding: number }

/** What is claimed. `low` and `high` are the same unless the claim gives a range. */
export type ClaimedFigure =
  | { kind: 'ratio' | 'value'; low: Printed; high: Printed }
  | { kind: 'equivalent' }
  | { kind: 'direction'; side: 'higher' | 'lower' }
  | { kind: 'unstated' }

/** What came with a claim for one arm. Whatever was not published is absent. */
export type Evidence = {
  values: Printed[]
  summary?: { mean: Printed; sd: number | null; n: number | null }
  /** How many runs there were, when their figures are not at hand. */
  runs?: number
  /** A result file, and the workload to take from it. */
  file?: string
  workload?: string
  /** What else picks the result. Without a file, `build` and `settings` describe the run. */
  select: Partial<Record<'tool' | 'model' | 'heading' | 'column' | 'build', string>> & {
    table?: number
    settings: Record<string, string>
  }
  /** The result that was picked. */
  origin?: ImportedResult
  derived: boolean
  laterValues: number[]
  clockMhz?: number
  estimator?: string
  fans: 'verified' | 'idle' | 'unknown'
  model?: string
  basis?: string
  promptTokens?: { built: number; served: number }
  cacheHit: boolean
  /** What reading the file found. */
  findings: Finding[]
}

export type Physics = {
  chip?: string
  bandwidthGbS?: number
  tflops?: number
  activeWeightsGb?: number
  activeParamsB?: number
  /** Tokens made by one pass over the weights: above 1 with batching or speculative decoding. */
  tokensPerPass: number
}

export type Claim = {
  id: string
  statement: string
  source?: string
  url?: string
  /** tare wrote it from a post's tables, so it is not in its author's words. */
  drafted: boolean
  metric: string
  arm: string
  baseline?: string
  figure: ClaimedFigure
  /** The claim's own standard error on the log scale, if it has one. */
  error?: { logSe: number; df: number }
  workload?: string
  order: 'interleaved' | 'sequential' | 'unknown'
  evidence: Map<string, Evidence>
  /** What is meant to differ between the arms, such as `threads` or `model`. */
  varies: string[]
  /** By arm: the model and flags that the claims file gives it. */
  definedAs: Map<string, string[]>
  replication?: string
  runSd?: number
  withdrawn?: string
  replacedBy?: string
  dependsOn: string[]
  physics?: Physics
}

export const RETRACT_REASONS = [
  'derived',
  'impossible',
  'misreported',
  'invalid-evidence',
  'reversed',
  'contradicted',
  'depends-on-retracted',
] as const

export type ReasonCode =
  | (typeof RETRACT_REASONS)[number]
  | 'confirmed'
  | 'direction-only'
  | 'unreplicated'
  | 'sequential'
  | 'different-model'
  | 'different-estimator'
  | 'different-settings'
  | 'past-limit'
  | 'clock-gap'
  | 'within-noise'
  | 'no-evidence'
  | 'unresolved'

export type Reason = { code: ReasonCode; message: string }
export type Ruling = 'retract' | 'upheld' | 'restate' | 'unsupported'

/** A figure on the claim's own scale, to draw beside it. */
export type Mark = {
  kind: 'claimed' | 'evidence' | 'replication' | 'limit'
  value: number | null
  interval: Interval | null
}

export type RuledClaim = Pick<Claim, 'id' | 'statement' | 'metric' | 'arm' | 'drafted'> & {
  baseline: string | null
  source: string | null
  /** Where the source can be read. */
  url: string | null
  withdrawn: string | null
  replacedBy: string | null
  ruling: Ruling
  reasons: Reason[]
  /** A wording that the evidence does support. */
  restatement: string
  marks: Mark[]
  /** The run or trials CSV that the claim was held against. A CSV has no `setup`. */
  replication: { name: string; setup: Setup | null } | null
  /** What limits the replication, such as an unsigned protocol. */
  caveats: string[]
  /** What was checked and found no fault, or could not be checked. */
  notes: string[]
  /** For an open claim: the experiment that would settle it. `toFill` lists what the claim does not say. */
  settle: { blocks: number; protocol: string; toFill: string[]; file: string | null } | null
}

export type Audit = { format: 1; title: string; date: string; margin: number; notes: string[]; claims: RuledClaim[] }
