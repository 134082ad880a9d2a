// A table of rates that someone made by hand, with no test such as pp512 in it.
import { finding } from '../core/finding.js'
import type { ImportedFigure, Importer } from './importer.js'
import type { BenchRow } from './llama-bench-rows.js'
import { benchRowsOf } from './llama-bench-table.js'
import { takeTables } from './source.js'

const PHASES: [words: RegExp, metric: string][] = [
  [/\b(pp|prompt( processing| eval)?|prefill)\b/i, 'prefill_tps'],
  [/\b(tg|(text |token )?gen(eration)?|decode|eval)\b/i, 'decode_tps'],
]
const NO_TEST = finding('guessed-columns', 'The table names no test, so its tool and lengths are not known.', {
  remedy: 'Add a column `test`, with cells such as pp512 or tg128.',
})

export const rateTable: Importer = {
  tool: 'table',
  *read(source) {
    for (const table of takeTables(source, ({ hasRates }) => hasRates)) {
      for (const row of benchRowsOf(source, table, true)) yield measured(row)
    }
  },
}

function measured(row: BenchRow): ImportedFigure {
  const [words = '', metric = 'unnamed_tps'] = PHASES.find(([pattern]) => pattern.test(row.column ?? '')) ?? []
  const column = row.column?.replace(words, '').trim() || null
  return { ...row, column, metric, workload: null, sd: row.sd || null, estimator: null, findings: [NO_TEST] }
}
