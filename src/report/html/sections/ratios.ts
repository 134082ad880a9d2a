import type { Analysis, Comparison } from '../../../core/analysis.js'
import { distinct, groupsOf } from '../../../text/groups.js'
import { counted } from '../../../text/numbers.js'
import type { Figure } from '../../charts/figure.js'
import { constantsText } from '../../words/frame.js'
import { MOST_LISTED } from '../../words/matrix.js'
import type { Outline } from '../../words/outline.js'
import { comparisonColumns, SUMMARY_COLUMNS } from '../../words/tables.js'
import { type Html, html } from '../markup.js'
import { marksHtml } from './answer.js'
import { figureHtml, folded, type Section, smallList, tableHtml } from './parts.js'

/** The forest plots and the figures behind them. With nothing to compare, each arm's own figures. */
export async function ratiosSection(analysis: Analysis, outline: Outline, forests: Figure[]): Promise<Section | null> {
  const { judged, notes } = outline
  const measured = analysis.summaries.filter(({ mean }) => mean !== null)
  if (measured.length === 0) return null
  if (judged.length === 0) return { id: 'figures', title: 'Every figure', body: tableHtml(SUMMARY_COLUMNS, measured) }
  const long = judged.length > MOST_LISTED
  const figures: Html[] = []
  for (const [at, forest] of forests.entries()) {
    const figure = await figureHtml(forest)
    figures.push(long && at > 0 ? folded(`${forest.title}: the same plot`, figure) : figure)
  }
  const verdictHtml = (row: Comparison, text: string): Html =>
    html`<b class="${row.verdict}">${text}</b>${marksHtml([row], notes)}`
  const table = html`<p class="how">${constantsText(analysis, judged)}</p>${tableHtml(comparisonColumns(judged, analysis), judged, verdictHtml)}`
  const reasons = distinct(
    judged
      .filter(({ equalClock }) => equalClock.method === 'not-identifiable')
      .map(({ equalClock }) => equalClock.reason),
  )
  const body = html`${figures}
${folded(`${counted(judged.length, 'comparison')} in full, with the method`, table)}
${reasons.length > 0 && folded('Why some equal-clock ratios have bounds only', smallList(reasons))}
${exploratoryHtml(analysis)}
${folded("Each arm's own figures", html`<p class="how">Geometric means over the valid trials. Compare arms by the ratios, which cancel the drift that these intervals include.</p>${tableHtml(SUMMARY_COLUMNS, measured)}`)}`
  return { id: 'ratios', title: 'How sure this is', body }
}

function exploratoryHtml(analysis: Analysis): Html | false {
  // The judged comparisons come first, and have the protocol's order of workloads; the rest have the shuffled one.
  const rows = groupsOf(analysis.comparisons, ({ workload }) => workload)
    .flat()
    .filter(({ verdict, ratio }) => verdict === null && ratio !== null)
  if (rows.length === 0) return false
  const warning =
    'The protocol did not name these for a verdict. Among many such intervals, some will miss 1 by chance.'
  const caveats = distinct(
    rows.flatMap(({ findings }) =>
      findings.filter(({ severity }) => severity !== 'note').map(({ message }) => message),
    ),
  )
  return folded(
    `${counted(rows.length, 'exploratory comparison')}, with no verdict`,
    html`<p class="how">${warning} ${constantsText(analysis, rows)}</p>
${tableHtml(comparisonColumns(rows, analysis), rows)}
${caveats.length > 0 && folded('What limits these', smallList(caveats))}`,
  )
}
