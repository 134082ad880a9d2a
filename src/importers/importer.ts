import { type Finding, finding } from '../core/finding.js'
import type { ImportedResult, Provenance } from '../core/imported.js'
import type { Source } from './source.js'

/** Where a figure stands, and what its own row says of the set-up. The rest comes from the post around it. */
export type Placement = Partial<Omit<Provenance, 'test' | 'table' | 'heading' | 'section'>> & {
  line: number
  /** Any object that the figures of one table or printout share. Without it, those under one heading are a table. */
  table?: object
  /** What a setting is where the row lacks it: llama-bench's table leaves out those at their default. */
  unstated?: string
}

/** One quantity as a file gives it. What follows from `values` may be left out. */
export type Unplaced = Pick<ImportedResult, 'model' | 'workload' | 'metric' | 'estimator' | 'findings'> &
  Partial<Pick<ImportedResult, 'n' | 'mean' | 'sd' | 'values' | 'basis' | 'interval' | 'units'>>

export type ImportedFigure = Unplaced & Placement

export type Importer = {
  tool: string
  /** How the tool's command line starts, if one pasted above its output can say more about it. */
  program?: string
  /** Empty for a file that holds no results of this tool. */
  read(source: Source): Iterable<ImportedFigure>
}

export const BYTES_PER_GIB = 2 ** 30

export const TOKEN_ERROR = finding('error-by-token', 'The file has no figure for each chunk, and its ± counts tokens.')

export function otherDefinition(message: string): Finding {
  return finding('other-definition', message)
}

/** The sample sd that a population sd of `n` values stands for. */
export function sampleSdFrom(populationSd: number | null | undefined, n: number | null | undefined): number | null {
  return populationSd == null || n == null || n < 2 ? null : populationSd * Math.sqrt(n / (n - 1))
}

/** A model's name without the folders of the machine on which it lay. A hub's `owner/name` stays whole. */
export function modelName(path: string | null | undefined): string | null {
  if (!path) return null
  const isPath = /^([/~.]|\w:\\)|\.gguf$/i.test(path)
  return isPath ? (path.split(/[\\/]/).findLast(Boolean) ?? path) : path
}
