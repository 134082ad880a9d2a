import { once } from 'node:events'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import { packageFile } from '../../src/system/package-files.js'
import { findProgram } from '../../src/system/program.js'
import { TOOLS_PATH } from '../../test/real/tools.js'
import type { Truth } from './cells.js'
import type { Client, Measured } from './clients.js'
import { endedChildrenCpuMs } from './process-cpu.js'

/** One reply, as a client measured it and as it really was. */
export type Sample = { measured: Measured; truth: Truth }

/** One run of a client. `cpuMs` covers all of it, from start to exit. */
export type Pass = { samples: Sample[]; cpuMs: number | null }

export type Measure = (client: Client, lengths: number[], repeats: number) => Promise<Pass>

export async function withTruthServer<T>(use: (measure: Measure) => Promise<T>): Promise<T> {
  const script = packageFile('bench/peers/truth-server.ts')
  const server = execa(process.execPath, ['--import', 'tsx', script], { cwd: packageFile(''), stderr: 'inherit' })
  const [port] = await Promise.race([once(server.stdout, 'data'), server.then(() => [])])
  const root = await mkdtemp(join(tmpdir(), 'tare-peers-'))
  try {
    return await use((client, lengths, repeats) =>
      measure(`http://127.0.0.1:${Number(`${port}`)}`, root, client, lengths, repeats),
    )
  } finally {
    server.stdin.end()
    await server
    await rm(root, { recursive: true, force: true })
  }
}

async function measure(
  url: string,
  root: string,
  ...[client, lengths, repeats]: Parameters<Measure>
): ReturnType<Measure> {
  const job = { url, lengths, repeats, dir: await mkdtemp(join(root, 'job-')) }
  const [program = '', ...args] = await client.command(job)
  // A home of its own keeps each tool's caches out of the user's.
  const env = { PATH: TOOLS_PATH, HOME: root, TARE_HOME: join(root, 'tare'), HF_HUB_OFFLINE: '1' }
  if (!findProgram(program, { env })) throw new Error(`${program} is missing. Run scripts/install-engines.sh --peers.`)
  const beforeMs = endedChildrenCpuMs(process.pid)
  const child = execa(program, args, { cwd: job.dir, env })
  const [{ stdout }] = await Promise.all([child, fetch(`${url}/watch/${child.pid}`)])
  const cpuMs = beforeMs === null ? null : (endedChildrenCpuMs(process.pid) ?? 0) - beforeMs
  const log = (await (await fetch(`${url}/log`)).json()) as Truth[]
  const results = await client.results(job, stdout)
  const samples = lengths.flatMap((tokens) => {
    const truths = log.filter((truth) => truth.tokens === tokens)
    const measured = results.filter((result) => result.tokens === tokens && result.decodeTps > 0)
    if (truths.length !== repeats || measured.length !== repeats) {
      throw new Error(`${client.name} sent ${truths.length} and measured ${measured.length} of ${repeats} requests.`)
    }
    return truths.map((truth, index) => ({ truth, measured: measured[index] as Measured }))
  })
  return { samples, cpuMs }
}
