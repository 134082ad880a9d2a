// A claims file for a post, from its tables alone.
import type { ImportedResult } from '../core/imported.js'
import { isKnownMetric } from '../core/metric.js'
import { distinct } from '../text/groups.js'
import { counted, whole } from '../text/numbers.js'
import { slugOf } from '../text/slug.js'
import { yamlText } from '../yaml/write.js'
import { settingsOf } from './differences.js'
import { type ImpliedPair, impliedPairs } from './pairs.js'
import { subjectText, valueText } from './wording.js'

/** `file` leads from the claims file to the post. `url` is where the post was published. */
export type Post = { name: string; file: string; url?: string }

/** A longer notice would not be read. */
const MOST_CLAIMS = 100
const MOST_RESULTS = 1000

/** The comparisons that the tables imply. A result that is in none is claimed by itself. */
export function claimsOfPost(all: ImportedResult[], post: Post): { text: string; ids: string[] } {
  const results = all.filter(({ mean }) => mean !== null && mean > 0).slice(0, MOST_RESULTS)
  const pairs = impliedPairs(results)
  const paired = new Set(pairs.flatMap(({ arm, baseline }) => [arm, baseline]))
  const drafts = [
    ...pairs.map((pair) => ({ of: pair.arm, write: () => comparison(pair, results, post) })),
    ...results.filter((one) => !paired.has(one)).map((one) => ({ of: one, write: () => single(one, results, post) })),
  ].sort((a, b) => Number(isKnownMetric(b.of.metric)) - Number(isKnownMetric(a.of.metric)))
  const taken = new Set<string>()
  const claims = drafts.slice(0, MOST_CLAIMS).map(({ of, write }) => {
    const { statement, ...claim } = write()
    // A replication is matched by these names, and must not speak for another row that has the same.
    const idOf = (workload: string): string =>
      [claim.arm, claim.baseline, workload, of.metric]
        .flatMap((part) => (part ? slugOf(part).slice(0, 40) : []))
        .join('/')
    const test = slugOf(of.test ?? 'reply').slice(0, 30)
    let workload = test
    for (let copy = 2; taken.has(idOf(workload)); copy++) workload = `${test}-${copy}`
    taken.add(idOf(workload))
    return {
      id: idOf(workload),
      statement,
      drafted: true,
      source: post.name,
      url: post.url,
      metric: of.metric,
      workload,
      ...claim,
    }
  })
  const isCut = drafts.length > MOST_CLAIMS || all.length > MOST_RESULTS
  const notes = [
    ...(isCut
      ? [
          `These are the first ${whole(claims.length)} claims, from a post of ${counted(all.length, 'result')}. Split it to audit the rest.`,
        ]
      : []),
    ...distinct(results.flatMap(({ findings }) => findings)).flatMap(({ code, message }) =>
      code === 'unread-row' || code === 'incomplete-file' ? `Not all of the post could be read. ${message}` : [],
    ),
  ]
  const comment = [
    `tare's reading of the tables in ${post.name}. These are not its author's words, and its prose was not read.`,
    'Remove what the post does not claim, and correct the rest. Then: tare audit THIS_FILE',
  ]
  const file = { version: 1, title: `The tables in ${post.name}`, notes: notes.length > 0 ? notes : undefined, claims }
  return { text: yamlText(file, comment), ids: [...taken] }
}

type Draft = { statement: string; arm: string; baseline?: string } & Record<string, unknown>

function comparison({ arm, baseline, names, varies }: ImpliedPair, results: ImportedResult[], post: Post): Draft {
  const ratio = (arm.mean ?? 1) / (baseline.mean ?? 1)
  const figure = ratio < 0.5 ? ratio.toPrecision(2) : ratio.toFixed(2)
  const relation = figure === '1.00' ? 'equal to' : `${figure}x`
  const subject = subjectText({ metric: arm.metric, arm: names[0] })
  return {
    statement: `${contextOf([arm, baseline], results)}${subject} is ${relation} that of ${names[1]}`.replace(/^t/, 'T'),
    arm: names[0],
    baseline: names[1],
    ratio: figure === '1.00' ? 'equivalent' : `${figure}x`,
    varies,
    // Rates that someone set side by side may have been taken in any order.
    order: arm.column || arm.estimator === null ? undefined : 'sequential',
    evidence: new Map([arm, baseline].map((one, at) => [names[at], evidenceOf(one, post)])),
  }
}

function single(result: ImportedResult, results: ImportedResult[], post: Post): Draft {
  const { metric, model, tool } = result
  const arm = result.column ?? model ?? tool
  const value = Number((result.mean ?? 0).toPrecision(6))
  const context = contextOf([{ ...result, model: arm === model ? null : model }], results)
  return {
    statement: `${context}${subjectText({ metric, arm })} is ${valueText({ metric }, value)}`.replace(/^t/, 'T'),
    ...{ arm, value },
    evidence: new Map([[arm, evidenceOf(result, post)]]),
  }
}

function evidenceOf({ tool, workload, model, table }: ImportedResult, { file }: Post): object {
  return { file, tool, table, workload: workload ?? undefined, model: model ?? undefined }
}

/** What the sides share, and other rows of the post do not: `On tg128 (llama 8B Q4_0, threads=8), `. */
function contextOf([first, second = first]: ImportedResult[], results: ImportedResult[]): string {
  if (!first || !second) return ''
  const [other, all] = [
    settingsOf(second),
    distinct(results.map(({ settings }) => settings)).map((settings) => settingsOf({ settings })),
  ]
  const settings = Object.entries(settingsOf(first))
    .filter(([name, value]) => other[name] === value && all.some((own) => (own[name] ?? value) !== value))
    .map(([name, value]) => `${name}=${value}`)
  const shared = (key: 'model' | 'section' | 'heading' | 'test'): string | null =>
    first[key] === second[key] ? first[key] : null
  const heading = results.some((one) => one.heading !== first.heading) && shared('heading')
  // A section is named only where its headings also stand under another.
  const section =
    results.some((one) => one.heading === first.heading && one.section !== first.section) && shared('section')
  const details = [section, heading, shared('model'), ...settings].filter(Boolean).join(', ')
  if (!shared('test')) return details && `For ${details}, `
  return `On ${first.test}${details && ` (${details})`}, `
}
