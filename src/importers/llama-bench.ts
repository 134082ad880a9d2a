import { type Finding, finding } from '../core/finding.js'
import { testName } from '../core/test-name.js'
import { sumOf } from '../text/groups.js'
import { type ImportedFigure, type Importer, otherDefinition } from './importer.js'
import { type BenchRow, recordedBenchRows } from './llama-bench-rows.js'
import { pastedBenchRows } from './llama-bench-table.js'

const DEFINITIONS = {
  prefill_tps: otherDefinition(
    'llama-bench times random tokens inside the library: no tokenising, server or first token.',
  ),
  decode_tps: otherDefinition('llama-bench times the model alone: no sampling, detokenising or server.'),
  total_tps: otherDefinition(
    'This is prompt and output tokens together over the whole time, which tare has no metric for.',
  ),
}
const GUESSES = {
  header: finding('guessed-columns', "No header fits this row, so it is read in the order of llama-bench's columns."),
  unit: finding('guessed-columns', 'The column names no unit. Beside such a test, it is read as tok/s.'),
}
const ONE_RUN = finding('single-run', 'The sd is 0, which llama-bench prints for one run.')
const MEAN_OF_RATES = finding('mean-of-rates', "This is the mean of the runs' rates.")

export const llamaBench: Importer = {
  tool: 'llama-bench',
  *read(source) {
    for (const row of recordedBenchRows(source)) yield measured(row)
    for (const row of pastedBenchRows(source)) yield measured(row)
  },
}

function measured(row: BenchRow): ImportedFigure {
  const { lengths, sd, repeated, guessed } = row
  const metric: keyof typeof DEFINITIONS =
    lengths.output === 0 ? 'prefill_tps' : lengths.prompt === 0 ? 'decode_tps' : 'total_tps'
  const findings = [DEFINITIONS[metric], ...averaging(row), ...(guessed ? [GUESSES[guessed]] : [])]
  const spread = sd === 0 && !repeated ? null : sd
  return Object.assign(row, { workload: testName(lengths), metric, sd: spread, estimator: 'llama-bench', findings })
}

function averaging({ mean, sd, values, repeated }: BenchRow): Finding[] {
  if (!values && sd === 0 && !repeated) return [ONE_RUN]
  if (!values?.length) return [MEAN_OF_RATES]
  if (values.length === 1) return []
  const overall = values.length / sumOf(values.map((rate) => 1 / rate))
  const message = `The runs' rates average ${mean.toFixed(2)} tok/s; all tokens over all time is ${overall.toFixed(2)}.`
  return [finding('mean-of-rates', message)]
}
