import { basename } from 'node:path'
import { badInput, TareError } from '../core/error.js'
import type { Pack } from '../core/pack.js'
import { isBytesMaterial } from '../core/pins.js'
import { stampsOf } from '../core/query.js'
import type { Run } from '../core/run.js'
import { secretsOf } from '../protocol/secrets.js'
import { writtenSecrets } from '../protocol/written-secrets.js'
import { PACK_EXTENSION } from '../store/folder.js'
import { packBytes } from '../store/pack.js'
import { withReadOnlyQuery } from '../store/query.js'
import { tablesHolding } from '../store/search.js'
import { distinct, listed } from '../text/groups.js'
import { KNOWN_TOKEN } from '../text/secret-names.js'
import { assertWhole } from './files/whole.js'
import { inReports, writeResult } from './files/write-result.js'
import { runFolder, storedRun } from './open-run.js'
import { readLiveStatus } from './sitting/live-status.js'

const KNOWN_SECRET = String.raw`-----BEGIN [A-Z ]*PRIVATE KEY-----|(^|\\n|[^\w+/-])(${KNOWN_TOKEN})`

/** Writes a run as one file, by default `<id>.tare`. The record goes in whole, since a signed one cannot be scrubbed. */
export async function pack(path: string, { out }: { out?: string } = {}): Promise<Pack> {
  if (out !== undefined && !out.toLowerCase().endsWith(PACK_EXTENSION)) {
    badInput(`A pack is known by its name, which must end in ${PACK_EXTENSION}. ${out} does not.`)
  }
  const dir = await runFolder(path)
  if (await readLiveStatus(dir)) throw new TareError('unfinished', `${path} is running now. Pack it when it has ended.`)
  await assertWhole(dir)
  const run = await storedRun(dir)
  const found = await tablesHolding(dir, secretsOf(run.protocol, process.env), KNOWN_SECRET)
  // The protocol's own tables may spell a secret with escapes, which a search would miss.
  const tables = writtenSecrets(run.protocol).length > 0 ? ['its protocol'] : found
  if (tables.length > 0) {
    const advice =
      'Nothing can be taken out of a sealed record. Remove it from the protocol or the prompt, and run again.'
    throw new TareError(
      'refused',
      `${path} holds a key or a token, in ${listed(tables)}, and was not packed. ${advice}`,
    )
  }
  const file = out ?? basename(inReports(`${run.header.id}${PACK_EXTENSION}`))
  const holds = await privateTextOf(run, dir)
  const bytes = await packBytes(dir)
  await writeResult(file, bytes, [path])
  return { file, id: run.header.id, bytes: bytes.length, stamps: stampsOf(run), holds }
}

async function privateTextOf({ header, protocol, results }: Run, dir: string): Promise<Pack['holds']> {
  const { rows } = await withReadOnlyQuery(dir, (ask) => ask('SELECT count(*) AS turns FROM turns'))
  const words = protocol.arms.flatMap(({ model, program, command = [], args }) => [model, program, ...command, ...args])
  const paths = [...words.flatMap((word) => pathsIn(word ?? '')), ...Object.values(header.modelPaths ?? {})]
  return {
    folders: distinct([header.protocolDir, ...paths.map(String).filter((path) => path.includes('/'))]),
    servers: distinct(protocol.arms.flatMap(({ url }) => url ?? [])),
    files: Object.keys(header.materials).filter((name) => !isBytesMaterial(name)),
    requests: Number(rows[0]?.turns),
    engineLogs: results.filter(({ logTail }) => logTail).length,
    signer: header.signer?.principal ?? null,
  }
}

/** A script for `sh -c` may hold paths, and is none itself. */
function pathsIn(word: string): string[] {
  return /["';|&]/.test(word) ? (word.match(/(?<![\w:/])[~.]*\/[^\s"';|&]+/g) ?? []) : [word]
}
