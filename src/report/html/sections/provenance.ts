import type { Study } from '../../../core/analysis.js'
import type { Signatory } from '../../../core/custody.js'
import { machinesElsewhere } from '../../../core/elsewhere.js'
import type { EngineIdentity } from '../../../core/engine.js'
import { originOf, type PoolMakeup } from '../../../core/pooling.js'
import type { WorkloadPoint } from '../../../core/protocol.js'
import type { Run } from '../../../core/run.js'
import type { ArmSetup } from '../../../core/setup.js'
import { decodeText } from '../../../text/decode.js'
import { counted, percent, significant, UNKNOWN, whole } from '../../../text/numbers.js'
import { scrubbedYaml } from '../../scrubbed-yaml.js'
import { poolMethod } from '../../words/pooled.js'
import { armPhrase } from '../../words/setup.js'
import type { ReportColumn } from '../../words/tables.js'
import { type Content, type Html, html } from '../markup.js'
import { download, factsHtml, folded, type Section, tableHtml } from './parts.js'
import { timeText } from './timeline.js'

const METHOD =
  'Ratios are paired within blocks, with t intervals on their logs. A verdict comes from the simultaneous interval (Bonferroni), and only from the ratio as run.'

/** `scrub` is for the protocol's text: the rest of the study is fit to publish already. */
export function provenanceSection({ analysis, run }: Study, scrub: (text: string) => string): Section {
  const { alpha, familySize, margin } = analysis.design
  const method = `${analysis.pool ? poolMethod(analysis.pool) : METHOD} Error rate ${percent(alpha)} over ${counted(familySize, 'comparison')}; margin ${percent(margin)}.`
  const source =
    'A table of trials. tare did not run them, and knows nothing of the protocol, the engines or the machine.'
  const body = run
    ? runHtml(run, analysis.setup?.arms ?? [], method, scrub)
    : analysis.pool
      ? html`${factsHtml({ Method: method })}${tableHtml(POOLED_COLUMNS, analysis.pool.runs)}`
      : factsHtml({ Source: source, Method: method })
  return { id: 'provenance', title: 'Provenance', body }
}

const POOLED_COLUMNS: ReportColumn<PoolMakeup['runs'][number]>[] = [
  { head: 'Run', kind: 'name', cell: ({ id, fromCsv }) => (fromCsv ? `${id} (from a CSV)` : id) },
  { head: 'Machine', cell: ({ machine }) => machine ?? UNKNOWN },
  { head: 'Blocks', kind: 'number', cell: ({ blocks }) => whole(blocks) },
  { head: 'Protocol, SHA-256', cell: ({ protocolSha256 }) => protocolSha256?.slice(0, 16) ?? UNKNOWN },
]

function runHtml(run: Run, setups: ArmSetup[], method: string, scrub: (text: string) => string): Html {
  const { header, protocol, visits } = run
  const { machine, calibration } = header
  const hardware = [
    machine.cpu,
    counted(machine.cores, 'core'),
    `${significant(machine.memoryGib)} GiB`,
    ...machine.gpus,
  ]
  const system = [`${machine.os} (${machine.arch})`, machine.virtual && 'a virtual machine', `Node ${machine.node}`]
  const gemm = calibration?.gemm
  const digest = originOf(run).protocolSha256
  const facts = factsHtml({
    Run: html`<code>${header.id}</code>, begun ${timeText(header.createdAt)} with tare ${header.tareVersion}`,
    Protocol: html`${header.protocolFile}, SHA-256 <code>${digest}</code>`,
    ...keyFacts(run),
    ...pinFacts(run),
    [machinesElsewhere(run).size > 0 ? 'Requests sent from' : 'Machine']: hardware.join(', '),
    System: system.filter(Boolean).join(', '),
    'Rested GEMM': gemm && `${significant(gemm.gflops)} GFLOP/s (${gemm.basis}), noise ${percent(gemm.noise)}`,
    Order: `Mirrored blocks from seed ${header.seed}`,
    Method: method,
  })
  const arms = setups.map((setup) => armHtml(setup, visits.find(({ arm }) => arm === setup.arm)?.identity))
  return html`${facts}
<h3>Arms</h3>${factsHtml(arms)}
<h3>Workloads</h3>${tableHtml(POINT_COLUMNS, protocol.points)}
${repeatHtml(run, scrub)}`
}

/** A name is given only to a key that is trusted where the page is made. */
function keyFacts({ header, custody }: Run): Record<string, Content> {
  const caution = (text: string): Html => html`<span class="caution">${text}</span>`
  const who = ({ principal, fingerprint }: Omit<Signatory, 'trusted'>): Html =>
    principal === null
      ? html`key <code>${fingerprint}</code>, ${caution('which the maker of this page does not know')}`
      : html`${principal}, key <code>${fingerprint}</code>`
  const signer = custody ? custody.signer : header.signer
  return {
    'Signed by': signer ? who(signer) : caution('nobody: the run is unsigned'),
    'Sealed by': custody?.sealed
      ? custody.sealers.map((key, at) => html`${at > 0 && html`<br>`}${who(key)}`)
      : custody && caution('nobody: anyone could have changed the last figures'),
  }
}

function pinFacts({ header: { unpinned }, protocol: { files = [], arms } }: Run): Record<string, Content> {
  const pins = [
    ...files,
    ...arms.flatMap(({ name, sha256 }) => (sha256 ? { file: `The model of ${name}`, sha256 } : [])),
  ]
  return {
    Pinned:
      pins.length > 0 &&
      pins.map(({ file, sha256 }, at) => html`${at > 0 && html`<br>`}${file} <code>${sha256}</code>`),
    'Not pinned': unpinned ? unpinned.join(', ') : files.length === 0 && 'Any other file that the protocol names',
  }
}

function armHtml(setup: ArmSetup, identity: EngineIdentity | undefined): [string, Content] {
  if (identity === undefined) return [setup.arm, `${setup.engine}; it has not been ready to answer`]
  const { model, settings, ranWith } = identity
  const stated = (name: unknown): string => (ranWith?.sources[String(name)] === 'stated' ? ' (as stated)' : '')
  const details = [
    armPhrase(setup),
    identity.attached && 'attached',
    setup.features && `built with ${setup.features.join(' ')}`,
    model.parameters &&
      `${significant(model.parameters / (model.parameters < 1e9 ? 1e6 : 1e9))}${model.parameters < 1e9 ? 'M' : 'B'} parameters`,
    model.bitsPerWeight && `${significant(model.bitsPerWeight)} bits a weight`,
  ]
  const inEffect = [['context', identity.contextTokens], ...Object.entries(settings)].filter(
    ([, value]) => value !== null,
  )
  return [
    setup.arm,
    html`${details.filter(Boolean).join(', ')}<br>
<span class="muted">${inEffect.length > 0 && html`<code>${inEffect.map((pair) => pair.join('=') + stated(pair[0])).join(' ')}</code><br>`}Model SHA-256 <code>${model.sha256 ?? 'unknown'}</code></span>`,
  ]
}

const POINT_COLUMNS: ReportColumn<WorkloadPoint>[] = [
  { head: 'Name', cell: ({ name }) => name },
  {
    head: 'Kind',
    cell: ({ kind, scenario, promptFile, durationS }) =>
      [kind, scenario, promptFile, durationS && `${durationS} s`].filter(Boolean).join(', '),
  },
  { head: 'Prompt tokens', kind: 'number', cell: ({ promptTokens }) => (promptTokens ? whole(promptTokens) : UNKNOWN) },
  { head: 'Output tokens', kind: 'number', cell: ({ outputTokens }) => whole(outputTokens) },
]

function repeatHtml({ header, protocol }: Run, scrub: (text: string) => string): Html {
  const written = decodeText(header.protocolBytes, header.protocolFile)
  const shown = scrubbedYaml(written, scrub)
  const asSigned = Buffer.from(shown).equals(header.protocolBytes)
  const file = /^\w[\w.-]*$/.test(header.protocolFile) ? header.protocolFile : 'protocol.yaml'
  const signature =
    asSigned &&
    header.signature !== null &&
    html` · ${download(`${file}.sig`, 'text/plain', header.signature, 'Its signature')}`
  return html`<h3>To repeat it</h3>
<p class="small">Read the protocol first, since it can start programs, and point it at your own models.
${protocol.seed === undefined && html`For the same order, add <code>seed: ${header.seed}</code>.`}
${shown !== written && 'Folders, names or secrets were taken out of this copy, so its digest differs from the one above.'}
${download(file, 'text/yaml', shown, 'The protocol')}${signature}</p>
<pre>tare sign ${file}\ntare run ${file}</pre>
${folded(`The text of ${file}`, html`<pre>${shown}</pre>`)}`
}
