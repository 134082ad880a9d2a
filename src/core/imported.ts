import type { Finding } from './finding.js'

/** One measured quantity from another tool's file, under tare's metric names. What the file omits is `null`. */
export type ImportedResult = {
  file: string
  tool: string
  model: string | null
  /** The test, and in brackets what tells it from the file's other results of that model and metric. */
  workload: string | null
  metric: string
  n: number | null
  mean: number | null
  /** The sample standard deviation. */
  sd: number | null
  values: number[] | null
  /** How the tool arrives at the figure, such as `server-mean`. */
  estimator: string | null
  /** What a memory figure covers. */
  basis?: string
  /** Only for a figure of quality, whose `values` are chunks or items and not runs: its 95% interval over them. */
  interval?: [low: number, high: number] | null
  /** What names each of `values`, so that two files can be paired. */
  units?: string[]
  findings: Finding[]
} & Provenance

/** Where a result stands in its post, and what the post says that it ran on. */
export type Provenance = {
  /** Such as `tg128 @ d4096`. */
  test: string | null
  /** Which of the tool's tables or printouts in the file, from 1. */
  table: number
  heading: string | null
  /** The heading that `heading` stands under. */
  section: string | null
  /** The name of its column, where a table sets several rates side by side. */
  column: string | null
  build: string | null
  /** Several devices are listed with commas. */
  chip: string | null
  weightsGb: number | null
  paramsB: number | null
  /** Under the tool's own names. */
  settings: Record<string, string>
}

/** The tokens of a test's prompt and reply, and those already in the context. 0 where it has none. */
export type TestLengths = { prompt: number; output: number; depth: number }
