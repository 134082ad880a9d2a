import { once } from 'node:events'
import { chmodSync, existsSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { inspectRecord } from '../../src/store/inspect.js'
import { withReadOnlyQuery } from '../../src/store/query.js'
import { readRecord } from '../../src/store/read.js'
import { appendEntries, createRecord } from '../../src/store/write.js'
import { ROOT, scratch } from '../fakes/cli.js'
import { header, key, trial, trialEntries } from './records.js'

/** The command line of a script that has the built store in scope, with a run's folder as `dir`. */
function script(dir: string, body: string) {
  const imports = { 'appendEntries, createRecord': 'write', 'reading, writing': 'database' }
  const lines = Object.entries(imports).map(
    ([names, file]) => `import { ${names} } from ${JSON.stringify(join(ROOT, `dist/store/${file}.js`))}`,
  )
  const file = join(scratch(), 'script.mjs')
  writeFileSync(file, [...lines, 'const dir = process.argv[2]', body].join('\n'))
  return [file, dir]
}

/** Commits trials until something stops it, and prints the number of each once it is committed. */
function commitLoop(from: number) {
  return `const template = ${JSON.stringify(JSON.stringify(trialEntries(key(987654), trial(key(987654), 600))))}
for (let n = ${from}; ; n++) {
  await appendEntries(dir, JSON.parse(template.replaceAll('"trial":987654', '"trial":' + n)))
  console.log(n)
}`
}

async function newRecord() {
  const dir = scratch()
  await createRecord(dir, header())
  return dir
}

test.each([
  ['a writer outwaits a reader', 'reading', (dir: string) => appendEntries(dir, trialEntries(key(1)))],
  ['a reader outwaits a writer', 'writing', readRecord],
])('%s in another process', async (_, hold, use) => {
  const dir = await newRecord()
  const body = `await ${hold}(dir + '/run.duckdb', async () => {
    console.log('held')
    await new Promise((done) => process.stdin.on('end', done).resume())
  })`
  const holder = execa(process.execPath, script(dir, body))
  await once(holder.stdout, 'data')
  const used = use(dir).then(() => 'done')
  expect(await Promise.race([used, sleep(400, 'waiting')])).toBe('waiting')
  holder.stdin.end()
  expect(await used).toBe('done')
  await holder
})

test('another process commits while a query is open, and the query keeps its own state of the run', async () => {
  const dir = await newRecord()
  await appendEntries(dir, trialEntries(key(1)))
  await withReadOnlyQuery(dir, async (query) => {
    await execa(process.execPath, script(dir, `await appendEntries(dir, ${JSON.stringify(trialEntries(key(2)))})`))
    expect((await query('SELECT count(*) AS n FROM trials')).rows).toEqual([{ n: 1 }])
  })
  expect((await readRecord(dir)).results).toHaveLength(2)
})

test('kill -9 in the middle of commits loses no acknowledged trial and leaves the chain whole', async () => {
  const dir = await newRecord()
  let stored = 0
  for (const delayMs of [15, 90, 210]) {
    const writer = execa(process.execPath, script(dir, commitLoop(stored + 1)), { reject: false })
    await once(writer.stdout, 'data')
    await sleep(delayMs)
    writer.kill('SIGKILL')
    const acknowledged = Number((await writer).stdout.split('\n').at(-1))
    stored = (await readRecord(dir)).results.length
    expect([acknowledged, acknowledged + 1]).toContain(stored)
    expect((await inspectRecord(dir)).problems).toEqual([])
  }
})

test('kill -9 while a record is being made leaves a whole one, or a folder that can be used again', async () => {
  const dir = scratch()
  const body = `await createRecord(dir, { ...${JSON.stringify(header())}, protocolBytes: new Uint8Array(1) })`
  const maker = execa(process.execPath, script(dir, body), { reject: false })
  while (readdirSync(dir).length === 0 && maker.exitCode === null) await sleep(1)
  maker.kill('SIGKILL')
  await maker
  if (!existsSync(join(dir, 'run.duckdb'))) await createRecord(dir, header())
  expect((await inspectRecord(dir)).problems).toEqual([])
})

test('a file that can grow no further stops the commits as unfinished, and keeps the earlier ones', async () => {
  const dir = await newRecord()
  const body = `process.on('SIGXFSZ', () => {})
try { ${commitLoop(1)} } catch (error) { console.error(error.kind, error.message) }`
  const limited = ['-c', 'ulimit -f 1100 && exec "$@"', 'bash', process.execPath, ...script(dir, body)]
  const { stdout, stderr } = await execa('bash', limited)
  expect(stderr).toMatch(/^unfinished The disk is full/)
  expect((await readRecord(dir)).results.length).toBeGreaterThanOrEqual(Number(stdout.split('\n').at(-1)))
  await appendEntries(dir, trialEntries(key(500)))
  expect((await inspectRecord(dir)).problems).toEqual([])
})

test('a read-only folder with a log opens, and reading changes nothing in it', async () => {
  const dir = await newRecord()
  await appendEntries(dir, trialEntries(key(1)))
  for (const name of readdirSync(dir)) chmodSync(join(dir, name), 0o444)
  chmodSync(dir, 0o555)
  try {
    expect((await readRecord(dir)).results).toHaveLength(1)
    expect((await inspectRecord(dir)).problems).toEqual([])
    expect(readdirSync(dir)).toEqual(['run.duckdb', 'run.duckdb.wal'])
  } finally {
    chmodSync(dir, 0o755)
  }
})
