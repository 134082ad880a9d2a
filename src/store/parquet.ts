import { mkdtemp, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { listValue } from '@duckdb/node-api'
import { inMemory, sqlName, sqlText } from './database.js'
import { appendValues } from './rows.js'
import { storableText } from './table.js'

/** Types are stated, not guessed, so that a column of unknowns is the same in every file. */
export type ParquetColumn = { name: string; type: 'INTEGER' | 'DOUBLE' | 'VARCHAR' | 'VARCHAR[]' }
export type ParquetCell = number | string | string[] | null

export async function parquetBytes(columns: ParquetColumn[], rows: ParquetCell[][]): Promise<Uint8Array> {
  const folder = await mkdtemp(join(tmpdir(), 'tare-export-'))
  const file = join(folder, 'rows.parquet')
  try {
    await inMemory(async (connection) => {
      await connection.run(`CREATE TABLE export (${columns.map(({ name, type }) => `${sqlName(name)} ${type}`)})`)
      await appendValues(connection, 'export', rows, (cell) => {
        if (Array.isArray(cell)) return listValue(cell.map(storableText))
        return typeof cell === 'string' ? storableText(cell) : cell
      })
      await connection.run(`COPY export TO ${sqlText(file)} (FORMAT parquet)`)
    })
    return await readFile(file)
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}
