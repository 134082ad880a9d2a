// tare's own error and cost, beside llama-benchy, GuideLLM and a bare reader, against a server that knows the truth.
// TARE_BENCH_ROUNDS (default 3) sets the size. Needs `scripts/install-engines.sh --peers`.
import { mean, median } from '../src/stats/summary.js'
import type { Row } from './benchmark.js'
import { CELLS } from './peers/cells.js'
import { bareReader, type Client, PEERS, tare } from './peers/clients.js'
import { type Measure, type Sample, withTruthServer } from './peers/rig.js'

const ROUNDS = Number(process.env.TARE_BENCH_ROUNDS ?? 3)
const REPEATS = 2
const CLIENTS = [tare, ...PEERS, bareReader]
/** The long run has this many tokens a trial, and three trials for each round. */
const LONG_TOKENS = 4096

type Figure = (client: Client) => number

export default function peers(): Promise<Row[]> {
  return withTruthServer(async (measure) => {
    const samples = new Map<Client, Sample[]>(CLIENTS.map((client) => [client, []]))
    const lengths = CELLS.map((cell) => cell.tokens)
    for (let round = 0; round < ROUNDS; round++) {
      for (const client of round % 2 === 0 ? CLIENTS : CLIENTS.toReversed()) {
        samples.get(client)?.push(...(await measure(client, lengths, REPEATS)).samples)
      }
    }
    const of = (client: Client, tps?: number, perChunk?: number): Sample[] =>
      (samples.get(client) ?? []).filter(
        ({ truth }) => truth.tps === (tps ?? truth.tps) && truth.perChunk === (perChunk ?? truth.perChunk),
      )
    return [
      ...CELLS.map(({ tps, perChunk }) =>
        row(`Decode error, median, ${tps} tok/s, ${perChunk} a chunk`, '%', (c) =>
          decodeError(c, of(c, tps, perChunk)),
        ),
      ),
      errorRow('Decode error, median, 1000 tok/s', '%', 0.05, (client) => decodeError(client, of(client, 1000))),
      errorRow('Time to first token error, median', ' ms', 2, (client) => ttftErrorMs(of(client))),
      ...[20, 200].map((tps) => row(`CPU a token in a trial, ${tps} tok/s`, ' µs', (c) => cpuMicros(of(c, tps, 1)))),
      ...trialCpuRows((client) => cpuMicros(of(client, 1000, 1))),
      ...(await wholeRunRows(measure)),
    ]
  })
}

function decodeError(client: Client, samples: Sample[]): number {
  return median(samples.map(({ measured, truth }) => 100 * Math.abs(measured.decodeTps / client.trueTps(truth) - 1)))
}

function ttftErrorMs(samples: Sample[]): number {
  const errors = (figure: number): number[] =>
    samples.map(({ measured, truth }) => Math.abs((measured.ttftMs[figure] ?? Number.NaN) - truth.ttftMs))
  return Math.min(...(samples[0]?.measured.ttftMs ?? []).map((_, figure) => median(errors(figure))))
}

function cpuMicros(samples: Sample[]): number {
  return mean(samples.map(({ truth }) => (1000 * (truth.clientCpuMs ?? Number.NaN)) / truth.tokens))
}

function row(what: string, unit: string, figure: Figure): Row {
  const measured = CLIENTS.map((client) => `${client.name} ${shown(figure(client), unit)}`).join('; ')
  return { what, measured, target: '', met: null }
}

function errorRow(what: string, unit: string, most: number, figure: Figure): Row {
  const met = figure(tare) <= Math.min(most, ...PEERS.map(figure))
  return { ...row(what, unit, figure), target: `at most ${most}${unit}, and no worse than the best peer`, met }
}

function trialCpuRows(figure: Figure): Row[] {
  return [
    row('CPU a token in a trial, 1000 tok/s', ' µs', figure),
    ratioRow('CPU in a trial, over the bare reader', figure(tare) / figure(bareReader), 1.5),
    ratioRow('CPU in a trial, over the best peer', figure(tare) / Math.min(...PEERS.map(figure)), 0.5),
  ]
}

/** A run of one trial shows how much of the long run is paid once: loading, the database and the report. */
async function wholeRunRows(measure: Measure): Promise<Row[]> {
  const trials = 3 * ROUNDS
  const cpuS = async (client: Client, repeats: number): Promise<number> =>
    ((await measure(client, [LONG_TOKENS], repeats)).cpuMs ?? Number.NaN) / 1000
  const [shortTare, shortBare] = [await cpuS(tare, 1), await cpuS(bareReader, 1)]
  const [longBare, longTare] = [await cpuS(bareReader, trials), await cpuS(tare, trials)]
  const compared = (what: string, ours: number, bare: number): Row => {
    const measured = `${shown(ours / bare, 'x')} (${shown(ours, ' s')} against ${shown(bare, ' s')})`
    return { what, measured, target: '', met: null }
  }
  const whole = `CPU of a whole run of ${trials} trials of ${LONG_TOKENS} tokens, over the bare reader`
  const further = (long: number, short: number): number => (long - short) / (trials - 1)
  return [
    { ...ratioRow(whole, longTare / longBare, 2), measured: compared(whole, longTare, longBare).measured },
    compared('The same, for each further trial', further(longTare, shortTare), further(longBare, shortBare)),
  ]
}

function ratioRow(what: string, ratio: number, most: number): Row {
  return {
    what,
    measured: shown(ratio, 'x'),
    target: `at most ${most}x`,
    met: Number.isNaN(ratio) ? null : ratio <= most,
  }
}

function shown(value: number, unit: string): string {
  return Number.isNaN(value) ? 'unknown (needs Linux)' : `${Number(value.toPrecision(3))}${unit}`
}
