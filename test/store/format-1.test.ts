import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openRun } from '../../src/lab/open-run.js'
import { sql } from '../../src/lab/sql.js'
import { verify } from '../../src/lab/verify.js'
import { readRecord } from '../../src/store/read.js'
import { CHAIN, TABLES } from '../../src/store/schema.js'
import { ROOT, scratch, tare } from '../fakes/cli.js'
import { FIXTURE, fixtureCopy } from './fixture.js'
import { direct } from './records.js'

const allowedSigners = join(FIXTURE, 'allowed_signers')

test.each([
  [['verify', 'RUN', '--strict', '--allowed-signers', allowedSigners], /whole and sealed/],
  [['analyze', 'RUN'], /fast decodes 1\.25/],
  [['status', 'RUN'], /6/],
  [['report', 'RUN'], /\.html/],
  [['replies', 'RUN'], /quick brown fox/],
  [['claims', 'RUN'], /claims/],
  [['export', 'RUN', '--format', 'csv'], /^block,workload,arm,status/],
  [['sql', 'RUN', 'SELECT format FROM run'], /^format\n +1\n\(1 row\)$/],
  [['notebook', 'drift', 'RUN'], /drift\.html/],
  [['plan', join(FIXTURE, 'protocol/fixture.yaml'), '--like', 'RUN'], /slow/],
  [['resume', 'RUN', '--allowed-signers', allowedSigners], /fast decodes 1\.25/],
])('a stored run of format 1 opens, and stays as it was: %j', async (args, said) => {
  const dir = fixtureCopy()
  const reply = await tare(
    scratch(),
    args.map((arg) => (arg === 'RUN' ? dir : arg)),
  )
  expect(reply, reply.stderr).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(said) })
  expect(readFileSync(join(dir, 'run.duckdb')).equals(readFileSync(join(FIXTURE, 'run.duckdb')))).toBe(true)
  expect(readdirSync(dir)).not.toContain('run.duckdb.wal')
})

test('a run of a newer format is refused by name, by the command line too', async () => {
  const dir = fixtureCopy()
  await direct(dir, 'UPDATE run SET format = 7')
  for (const opening of [() => openRun(dir), () => verify(dir), () => sql(dir, 'SELECT 1')]) {
    await expect(opening()).rejects.toMatchObject({ kind: 'input', message: expect.stringContaining('format 7') })
  }
  expect(await tare(scratch(), ['analyze', dir])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/format 7/),
  })
})

test("another version's results are worked out again from the raw rows, and queries warn of them", async () => {
  const dir = fixtureCopy()
  await direct(dir, "UPDATE results SET assessment = 0, status = 'invalid'; UPDATE figures SET value = 1")
  const rates = ({ results }) => results.map(({ status, metrics }) => [status, metrics.decode_tps, metrics.clock_mhz])
  expect(rates(await openRun(join(dir, 'run.duckdb')))).toEqual(rates(await readRecord(FIXTURE)))
  expect((await sql(dir, 'SELECT 1')).warnings).toEqual([expect.stringMatching(/Another version/)])
})

test('the stored decode rates follow from the stored chunks', async () => {
  const { rows } = await sql(
    FIXTURE,
    `SELECT any_value(decode_tps) AS stored, 1000 * (count(*) - 1) / (max(at_ms) - min(at_ms)) AS raw
     FROM trials JOIN chunks USING (trial) WHERE status = 'valid' GROUP BY trial`,
  )
  expect(rows).toHaveLength(11)
  for (const { stored, raw } of rows) expect(stored).toBeCloseTo(raw, 6)
})

test('the manual lists every column of every table', () => {
  const lines = readFileSync(join(ROOT, 'docs/database.md'), 'utf8').split('\n')
  for (const { name, columns } of [...Object.values(TABLES), CHAIN]) {
    const line = lines.findLast((text) => text.startsWith(`| \`${name}\` |`))
    for (const column of columns) expect(line, name).toContain(`\`${column.name}\``)
  }
})
