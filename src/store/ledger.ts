import { existsSync } from 'node:fs'
import { badInput } from '../core/error.js'
import { type Connection, inTransaction, reading, writing } from './database.js'
import { appendRows, readTable } from './rows.js'
import { createTableSql, defineTable, toRow } from './table.js'

/** One ruling on one claim. Its field names are stored, so they never change; further fields are kept too. */
export type LedgerEntry = {
  date: string
  claimId: string
  statement: string
  claimsFile: string
  claimsSha256: string
  ruling: string
  reasons: { code: string; message: string }[]
  restatement: string | null
  evidence: { name: string; sha256: string }[]
}

/** Here `link` counts the audits. */
const RULINGS = defineTable('rulings', {
  date: 'text',
  claim_id: 'text',
  statement: 'text',
  claims_file: 'text',
  claims_sha256: 'text',
  ruling: 'text',
  reasons: 'json',
  restatement: 'text',
  evidence: 'json',
})

/** Adds one audit's rulings in one transaction, creating the ledger if need be. Nothing is ever rewritten. */
export function addRulings(file: string, entries: LedgerEntry[]): Promise<void> {
  return writing(file, async (connection) => {
    await hasRulings(connection, file)
    await inTransaction(connection, async () => {
      await connection.run(createTableSql(RULINGS))
      const next = await connection.runAndReadAll('SELECT coalesce(max(link), 0) + 1 FROM rulings')
      const audit = Number(next.getRows()[0]?.[0])
      const rows = entries.map((entry) => toRow(RULINGS, entry, audit))
      await appendRows(connection, RULINGS.name, rows)
    })
    await connection.run('CHECKPOINT')
  })
}

/** Oldest first. */
export async function rulingHistory(file: string): Promise<LedgerEntry[]> {
  if (!existsSync(file)) return []
  return reading(file, async (connection) =>
    (await hasRulings(connection, file)) ? readTable<LedgerEntry>(connection, RULINGS) : [],
  )
}

/** A ledger has no table when its first audit was cut off. Any other database without rulings is no ledger. */
async function hasRulings(connection: Connection, file: string): Promise<boolean> {
  const tables = (await connection.runAndReadAll('SHOW TABLES')).getRows().flat()
  if (tables.length === 0 || tables.includes(RULINGS.name)) return tables.length > 0
  badInput(`${file} is a database, but no ledger. Name another file with --ledger.`)
}
