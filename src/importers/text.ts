import { stripVTControlCharacters } from 'node:util'
import { TareError } from '../core/error.js'
import { type Finding, finding } from '../core/finding.js'
import type { ImportedResult } from '../core/imported.js'
import { mean, sampleSd } from '../stats/summary.js'
import { interning, memoized } from '../text/memo.js'
import type { ImportedFigure, Unplaced } from './importer.js'
import { IMPORTERS } from './index.js'
import { type Found, type Origin, placed } from './placed.js'
import { leaveOut, lossesOf, sourceOf } from './source.js'

type Figures = Pick<ImportedResult, 'n' | 'mean' | 'sd' | 'values' | 'findings'>

/** Tools round what they print, to three decimals at the coarsest. */
const ROUNDING = { relative: 1e-3, absolute: 1e-3 }

const SUMMARY_ONLY = finding('summary-only', 'The file gives neither the runs nor their number.')
const ONE_RUN = finding('single-run', 'The file holds one run.')

/** The results in any text, such as a post or a program's output. `file` names it in messages. */
export function importText(pasted: string, file: string): ImportedResult[] {
  const text = stripVTControlCharacters(pasted).replaceAll('\u00a0', ' ')
  const { found, losses } = foundIn(text, file)
  if (found.length === 0) {
    const tools = IMPORTERS.map(({ tool }) => tool).join(', ')
    const usual = `tare reads the output of ${tools}. For a run or a trials CSV, use \`tare analyze\`.`
    throw new TareError('input', `${file} holds no results. ${losses.map(({ message }) => message).join(' ') || usual}`)
  }
  const withLosses = interning<Finding[]>()
  for (const { result } of losses.length > 0 ? found : []) result.findings = withLosses([...result.findings, ...losses])
  return placed(found, text)
}

function foundIn(text: string, file: string): { found: Found[]; losses: Finding[] } {
  const source = sourceOf(text, file)
  const resultOf = resultMaker(file)
  const found: Found[] = []
  for (const { tool, program, read } of IMPORTERS) {
    for (const measured of read(source)) {
      const figures = figuresOf(measured)
      if (!figures) continue
      const { line, table, unstated, metric } = measured
      if ([figures.mean, figures.sd ?? 0].every(Number.isFinite)) {
        const origin = { table, unstated, program, hasSettings: measured.settings !== undefined }
        found.push({ result: resultOf(tool, measured, figures), line, origin: reused(origin, found.at(-1)?.origin) })
      } else leaveOut(source, line, `${metric} is too large to be a measurement. Check the figures.`)
    }
  }
  return { found, losses: lossesOf(source) }
}

/** A file may hold a million results, so they share what they have in common. */
function resultMaker(file: string): (tool: string, measured: ImportedFigure, figures: Figures) => ImportedResult {
  const [sameFindings, sameSettings] = [interning<Finding[]>(), interning<Record<string, string>>()]
  const sameText = memoized((text) => text)
  return (tool, measured, { n, mean, sd, values, findings }) => {
    const { metric, estimator, workload, basis, interval, units } = measured
    const [model, test, build] = [measured.model, workload, measured.build || null].map((own) => own && sameText(own))
    const { column = null, chip = null, weightsGb = null, paramsB = null, settings = {} } = measured
    // biome-ignore format: one literal gives every result the same compact layout in memory.
    return {
      file, tool, model: model ?? null, workload: null, metric, n, mean, sd, values, estimator, basis, interval, units,
      findings: sameFindings([...measured.findings, ...findings]),
      test: test ?? null, table: 1, heading: null, section: null, column, build: build ?? null, chip, weightsGb, paramsB,
      settings: sameSettings(settings),
    }
  }
}

function reused(origin: Origin, last?: Origin): Origin {
  return last && Object.entries(origin).every(([key, value]) => last[key as keyof Origin] === value) ? last : origin
}

/** Fills in what follows from the values. `undefined` for a quantity of which the file holds no figure. */
function figuresOf(measured: Unplaced): Figures | undefined {
  const { mean: stated = null, sd = null, n = null } = measured
  // Chunks and items are no runs, and a perplexity is not the plain mean of its chunks'.
  if (measured.interval !== undefined) return { n, mean: stated, sd, values: measured.values ?? null, findings: [] }
  const values = measured.values?.filter(Number.isFinite) ?? []
  if (values.length === 0) {
    if (stated === null) return undefined
    const bare = n === null ? [SUMMARY_ONLY] : []
    return { n, mean: stated, sd: n === 1 ? null : sd, values: null, findings: [...bare, ...singleRun(n)] }
  }
  const own = mean(values)
  // The file's own summary comes from unrounded values, so it is kept where it agrees with them.
  const agrees = stated !== null && Math.abs(stated - own) <= ROUNDING.absolute + ROUNDING.relative * Math.abs(own)
  const mismatch = `The file states a mean of ${stated}, and its values give ${Number(own.toPrecision(6))}.`
  return {
    n: values.length,
    mean: agrees ? stated : own,
    sd: values.length < 2 ? null : ((agrees ? sd : null) ?? sampleSd(values)),
    values,
    findings: [
      ...(stated === null || agrees ? [] : [finding('summary-mismatch', mismatch)]),
      ...singleRun(values.length),
    ],
  }
}

function singleRun(n: number | null): Finding[] {
  return n === 1 ? [ONE_RUN] : []
}
