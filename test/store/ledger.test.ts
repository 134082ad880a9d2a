import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { addRulings, type LedgerEntry, rulingHistory } from '../../src/store/ledger.js'
import { scratch } from '../fakes/cli.js'

function ruling(claimId: string, date: string, verdict: string): LedgerEntry {
  return {
    date,
    claimId,
    statement: "It's faster; DROP TABLE rulings",
    claimsFile: 'claims.yaml',
    claimsSha256: 'ab',
    ruling: verdict,
    reasons: [{ code: 'sequential', message: 'One after the other.' }],
    restatement: null,
    evidence: [{ name: 'bench.csv', sha256: 'cd' }],
  }
}

test("a later ruling is added to a claim's history, and the earlier one stays", async () => {
  const file = join(scratch(), 'ledger.duckdb')
  expect(await rulingHistory(file)).toEqual([])
  const first = [ruling('gap', '2026-01-01', 'unsupported'), ruling('other', '2026-01-01', 'upheld')]
  const second = ruling('gap', '2026-02-01', 'retract')
  await addRulings(file, first)
  await addRulings(file, [second])
  expect(await rulingHistory(file)).toStrictEqual([...first, second])
})

test('a file that is no ledger is refused', async () => {
  const file = join(scratch(), 'notes.txt')
  writeFileSync(file, 'my notes')
  await expect(addRulings(file, [])).rejects.toThrow(/not written by tare/)
})
