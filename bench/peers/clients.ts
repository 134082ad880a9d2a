import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { execa } from 'execa'
import { packageFile } from '../../src/system/package-files.js'
import { MODELS } from '../../test/real/tools.js'
import { PROMPT_TOKENS, type Truth, WARMUP_TOKENS } from './cells.js'

/** Each length is asked for `repeats` times, after a warm-up. `dir` is an empty folder to work in. */
export type Job = { url: string; dir: string; lengths: number[]; repeats: number }

/** `netTtftMs` is the time to first token less a round trip, from a tool that offers such an estimate. */
export type Measured = { tokens: number; decodeTps: number; ttftMs: number; netTtftMs?: number }

export type Client = {
  name: string
  command(job: Job): Promise<string[]>
  /** For each length, in the order sent. */
  results(job: Job, stdout: string): Promise<Measured[]>
  /** What the tool's own formula would give on the server's stamps. */
  trueTps(truth: Truth): number
}

const MAIN = packageFile('dist/cli/main.js')
const afterFirstChunk = ({ tokens, perChunk, spanMs }: Truth): number => (1000 * (tokens - perChunk)) / spanMs
const requestsOf = ({ lengths, repeats }: Job): number[] => [WARMUP_TOKENS, ...Array(repeats).fill(lengths).flat()]
const readJson = async <T>(file: string): Promise<T> => JSON.parse(await readFile(file, 'utf8')) as T

/** The gate loads the machine on purpose, and between trials only. No peer has one. */
export const tare = tareWith('off')

/** Every check of the gate is made in full, and none fails: a wait for the machine is not tare's own time. */
export const gatedTare = tareWith({ min_tflops: 1e-6 })

function tareWith(gemm: 'off' | { min_tflops: number }): Client {
  return {
    name: 'tare',
    async command({ url, dir, lengths, repeats }) {
      const protocol = {
        version: 1,
        name: 'truth',
        arms: { truth: { engine: 'openai', url: `${url}/v1`, model: 'truth' } },
        workloads: { paced: { prompt_tokens: PROMPT_TOKENS, output_tokens: lengths } },
        design: { blocks: repeats },
        gates: { gemm },
      }
      await writeFile(join(dir, 'truth.yaml'), JSON.stringify(protocol))
      return [process.execPath, MAIN, 'run', 'truth.yaml', '--unsigned', '--out', 'run']
    },
    async results({ dir }) {
      const { stdout } = await execa(process.execPath, [MAIN, 'export', join(dir, 'run'), '--format', 'json'])
      const rows = JSON.parse(stdout) as { output_tokens: number; decode_tps: number; ttft_ms: number }[]
      return rows.map((row) => ({ tokens: row.output_tokens, decodeTps: row.decode_tps, ttftMs: row.ttft_ms }))
    },
    trueTps: afterFirstChunk,
  }
}

export const bareReader: Client = {
  name: 'bare node:http reader',
  command: async (job) => [
    ...[process.execPath, packageFile('bench/peers/bare-reader.mjs'), job.url],
    ...requestsOf(job).map(String),
  ],
  results: async (_, stdout) => JSON.parse(stdout) as Measured[],
  trueTps: afterFirstChunk,
}

type BenchyTest = { response_size: number } & Record<'tg_throughput' | 'e2e_ttft' | 'est_ppt', { values: number[] }>

/** It asks for token ids and gets them, so it knows how many tokens each chunk holds. */
const llamaBenchy: Client = {
  name: 'llama-benchy',
  command: async ({ url, lengths, repeats }) => [
    ...['llama-benchy', '--base-url', `${url}/v1`, '--book-url', `${url}/book`, '--tokenizer', MODELS.hf],
    ...['--model', 'tare/truth', '--pp', `${PROMPT_TOKENS}`, '--tg', ...[WARMUP_TOKENS, ...lengths].map(String)],
    ...['--runs', `${repeats}`, '--exact-tg', '--no-warmup', '--no-adapt-prompt', '--skip-coherence'],
    ...['--latency-mode', 'api', '--format', 'json', '--save-result', 'results.json'],
  ],
  async results({ dir }) {
    const { benchmarks } = await readJson<{ benchmarks: BenchyTest[] }>(join(dir, 'results.json'))
    return benchmarks.flatMap((test) =>
      test.tg_throughput.values.map((decodeTps, run) => ({
        tokens: test.response_size,
        decodeTps,
        ttftMs: test.e2e_ttft.values[run] ?? Number.NaN,
        netTtftMs: test.est_ppt.values[run],
      })),
    )
  },
  trueTps: afterFirstChunk,
}

type GuideRequest = Record<
  'output_tokens' | 'request_start_time' | 'inter_token_latency_ms' | 'time_to_first_token_ms',
  number
>

const guidellm: Client = {
  name: 'GuideLLM',
  async command(job) {
    const rows = requestsOf(job).map((tokens) => JSON.stringify({ prompt: 'the lamp', output_tokens_count: tokens }))
    await writeFile(join(job.dir, 'requests.jsonl'), rows.join('\n'))
    return [
      ...['guidellm', 'run', '--backend', `kind=openai_http,target=${job.url},model=truth`, '--disable-console'],
      ...['--profile', 'kind=synchronous', '--constraint', `kind=max_requests,count=${rows.length}`],
      ...['--tokenizer', `kind=huggingface_auto,model=${MODELS.hf}`, '--data', 'kind=json_file,path=requests.jsonl'],
      ...['--output', 'kind=json,path=results.json'],
    ]
  },
  async results({ dir }) {
    type Report = { benchmarks: { requests: { successful: GuideRequest[] } }[] }
    const { benchmarks } = await readJson<Report>(join(dir, 'results.json'))
    return benchmarks
      .flatMap(({ requests }) => requests.successful)
      .sort((a, b) => a.request_start_time - b.request_start_time)
      .map((request) => ({
        tokens: request.output_tokens,
        decodeTps: 1000 / request.inter_token_latency_ms,
        ttftMs: request.time_to_first_token_ms,
      }))
  },
  // Its inter-token latency leaves out the first token, not the first chunk.
  trueTps: ({ tokens, spanMs }) => (1000 * (tokens - 1)) / spanMs,
}

export const PEERS: Client[] = [llamaBenchy, guidellm]
