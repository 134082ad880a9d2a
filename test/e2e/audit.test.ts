import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { fakeArm, workbench } from '../fakes/workbench.js'

const HOSTILE = '</script><img src=x onerror=alert(1)>'

function trialsCsv(ratio) {
  const rows = [1, 2, 3, 4, 5, 6].flatMap((block) => {
    const pair = [
      `${block},old,decode_tps,${50 + (block % 3) / 4}`,
      `${block},new,decode_tps,${ratio * (50 + (block % 2) / 4)}`,
    ]
    return block % 2 ? pair : pair.reverse()
  })
  return ['block,arm,metric,value', ...rows].join('\n')
}

test("a run's verdicts become claims, which later runs uphold or undo, and the ledger keeps each ruling", async () => {
  const bench = workbench()
  for (const [name, ratio] of [
    ['august', 1.4],
    ['same', 1.41],
    ['slower', 0.9],
  ])
    bench.write(`${name}.csv`, trialsCsv(ratio))
  const { ids } = JSON.parse((await bench.cli('claims', 'august.csv', '-o', 'august.yaml', '--json')).stdout)
  expect((await bench.cli('claims', 'same.csv', '-o', 'august.yaml')).exitCode).toBe(2)
  expect((await bench.cli('audit', 'august.yaml', '--replication', 'same.csv')).exitCode).toBe(0)
  expect((await bench.cli('audit', 'august.yaml', '--replication', 'slower.csv')).exitCode).toBe(1)
  const { rulings } = JSON.parse((await bench.cli('history', ids[0], '--json')).stdout)
  expect(rulings).toMatchObject([
    { ruling: 'upheld', evidence: [{ name: 'same.csv', sha256: expect.stringMatching(/^[0-9a-f]{64}$/) }] },
    { ruling: 'retract', reasons: [{ code: 'reversed' }], claims_sha256: rulings[0].claims_sha256 },
  ])
})

test('an open claim gets a protocol that plans, and a notice in which its words stay text', async () => {
  const bench = workbench()
  const evidence = { [HOSTILE]: { file: 'new.json' }, old: { values: [0.5] } }
  bench.write(
    'new.json',
    JSON.stringify({
      results: [
        { command: 'x', mean: 1, stddev: 0.1, median: 1, user: 0, system: 0, min: 0.9, max: 1.1, times: [0.9, 1, 1.1] },
      ],
    }),
  )
  const claims = [
    { id: 'timed', statement: HOSTILE, metric: 'time_s', arm: HOSTILE, baseline: 'old', ratio: 2, evidence },
    { id: '../open', statement: `a\n${HOSTILE}`, metric: 'decode_tps', arm: 'new', baseline: 'old', ratio: 1.2 },
  ]
  bench.write('claims.yaml', stringify({ version: 1, arms: { new: fakeArm('new'), old: fakeArm('old') }, claims }))
  const result = JSON.parse(
    (await bench.cli('audit', 'claims.yaml', '-o', 'n.html', '--protocols', 'out', '--json')).stdout,
  )
  expect(result.claims[0].restatement).toContain('3 runs against 1 run')
  expect(result.claims[1].settle.file).toBe('out/settle-open.yaml')
  expect(bench.read('out/settle-open.yaml')).toContain('engine-program.mjs')
  expect((await bench.cli('plan', 'out/settle-open.yaml')).exitCode).toBe(0)

  bench.write('out/settle-open.yaml', '# edited')
  await bench.cli('audit', 'claims.yaml', '-o', 'n.md', '--protocols', 'out')
  expect(bench.read('out/settle-open.yaml')).toBe('# edited')
  expect(bench.read('n.html')).toMatch(/<svg.*may well be true|may well be true.*<svg/s)
  expect(bench.read('n.html') + bench.read('n.md').replace(/```yaml.*?```/gs, '')).not.toMatch(/(?<!\\)<img/)
})

test('a replication that lacks an arm of its claim is an error that names the line', async () => {
  const bench = workbench()
  bench.write('r.csv', trialsCsv(1.4))
  const claim = {
    id: 'c',
    statement: 's',
    metric: 'decode_tps',
    arm: 'newer',
    baseline: 'old',
    ratio: 1.4,
    replication: 'r.csv',
  }
  bench.write('claims.yaml', stringify({ version: 1, claims: [claim] }))
  const { exitCode, stderr } = await bench.cli('audit', 'claims.yaml')
  expect([exitCode, stderr]).toEqual([2, 'tare: claims.yaml:9: The replication has no arm newer. It has: old, new.'])
})

test('a replication that covers no claim says what it holds, and a mistyped path gets its near match', async () => {
  const bench = workbench()
  bench.write('tonight.csv', trialsCsv(1.4))
  const claim = { id: 'c', statement: 's', metric: 'decode_tps', arm: 'NEW', baseline: 'old', ratio: 1.4 }
  bench.write('claims.yaml', stringify({ version: 1, claims: [claim] }))
  const refusal = async (...args) => (await bench.cli('audit', ...args)).stderr
  expect(await refusal('claims.yaml', '--replication', 'tonight.csv')).toContain('no arm NEW. It has: old, new.')
  expect(await refusal('claims.yaml', '--replication', 'tonigt.csv')).toContain('Did you mean "tonight.csv"?')
  expect(await refusal('claim.yaml')).toContain('Did you mean "claims.yaml"?')
})
