// A night has millions of chunks, and a row costs DuckDB's client more than a chunk costs to assess. So they come as lists.
import type { Chunk } from '../core/trial.js'
import type { Connection } from './database.js'
import { linkBatches, spansOf } from './digests.js'
import { TABLES } from './schema.js'
import { fromRow, type Row, restoreText } from './table.js'

export type TurnChunks = { trial: number; turn: number; chunks: Chunk[] }

/** JSON lists, and the texts with NUL between them, which no stored text holds. A list is `null` if it says nothing. */
type Lists = [atMs: string, texts: string, channels: string | null, tokens: string | null]
/** Lists cannot hold a time that is no finite number, or a row that has more than its columns. */
type Listed = [trial: number, turn: number, isPlain: boolean, ...Lists]

const LISTS = `SELECT trial, turn, count(*) = count_if(isfinite(at_ms) AND text IS NOT NULL AND extra IS NULL),
    to_json(list(at_ms))::VARCHAR, string_agg(text, chr(0)),
    CASE WHEN bool_or(channel <> 'answer') THEN to_json(list(channel))::VARCHAR END,
    CASE WHEN count(tokens) > 0 THEN to_json(list(tokens))::VARCHAR END
  FROM chunks WHERE link BETWEEN $1 AND $2 GROUP BY trial, turn ORDER BY min(rowid)`
const ROWS = `SELECT ${TABLES.chunks.columns.map(({ name }) => name).join(', ')}, extra FROM chunks
  WHERE trial = $1 AND turn = $2`

/** Each turn that has chunks, in the order in which they were stored. */
export async function* scanChunks(connection: Connection): AsyncGenerator<TurnChunks[]> {
  const batches = linkBatches(await spansOf(connection, TABLES.chunks))
  const next = async (): Promise<Listed[] | undefined> => {
    const { value: batch } = batches.next()
    const found = batch && (await connection.runAndReadAll(LISTS, [batch[0].link, batch.at(-1).link]))
    return found?.getRows()
  }
  // DuckDB makes the next batch while this one is assessed.
  let coming = next()
  try {
    for (let listed = await coming; listed; listed = await coming) {
      const turns: TurnChunks[] = []
      for (const [trial, turn, isPlain, ...lists] of listed) {
        const chunks = isPlain ? fromLists(lists) : await rowByRow(connection, trial, turn)
        turns.push({ trial, turn, chunks })
      }
      coming = next()
      // A failure is met when its batch is due, and is not an unhandled one until then.
      coming.catch(() => undefined)
      yield turns
    }
  } finally {
    await coming.catch(() => undefined)
  }
}

function fromLists([timeList, joined, channelList, tokenList]: Lists): Chunk[] {
  const texts = joined.includes('\uFFFD') ? joined.split('\0').map(restoreText) : joined.split('\0')
  const channels: Chunk['channel'][] | null = channelList && JSON.parse(channelList)
  const counts: (number | null)[] | null = tokenList && JSON.parse(tokenList)
  return (JSON.parse(timeList) as number[]).map((atMs, at) => {
    const channel = channels?.[at] ?? 'answer'
    const text = texts[at] ?? ''
    const tokens = counts?.[at]
    return typeof tokens === 'number' ? { atMs, channel, text, tokens } : { atMs, channel, text }
  })
}

async function rowByRow(connection: Connection, ...key: [trial: number, turn: number]): Promise<Chunk[]> {
  const rows = (await connection.runAndReadAll(ROWS, key)).getRows() as Row[]
  return rows.map((row) => {
    const { trial, turn, chunk, ...facts } = fromRow<Chunk & Record<'trial' | 'turn' | 'chunk', number>>(
      TABLES.chunks,
      row,
    )
    return facts
  })
}
