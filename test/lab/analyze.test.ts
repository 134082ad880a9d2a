import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { analyze } from '../../src/lab/analyze.js'

const SAME_MODEL = fileURLToPath(new URL('../fixtures/llama-bench-same-model-twice.csv', import.meta.url))

test('one real model against itself: one interleaved interval in 20 misses, and no sequence gets a verdict', async () => {
  const { comparisons } = await analyze(SAME_MODEL)
  const [interleaved, sequential] = ['interleaved', 'sequential'].map((order) =>
    comparisons.filter(({ workload }) => workload.startsWith(order)),
  )
  expect(interleaved).toMatchObject(Array(20).fill({ method: 'paired', blocks: 6 }))
  expect(interleaved?.filter(({ pointwise }) => !pointwise || pointwise[0] > 1 || pointwise[1] < 1)).toHaveLength(1)
  expect(sequential).toMatchObject(Array(20).fill({ verdict: 'inconclusive', findings: [{ code: 'sequential' }] }))
})

test.each([
  [{ baseline: 'c' }, 'Choose from: "a", "b"'],
  [{ elasticity: 0.4 }, 'needs its standard error'],
  [{ elasticitySe: 0.1 }, 'Give the elasticity itself'],
  [{ elasticity: Number.NaN, elasticitySe: 0.1 }, '--elasticity must be one number'],
  [{ elasticity: 0.4, elasticitySe: -1 }, 'not negative'],
  [{ elasticity: 0.4, elasticitySe: 0.1, elasticityMetric: 'decode' }, 'Choose from: "decode_tps"'],
  [{ margin: 5 }, '0.05 for 5%'],
])('the options %o are refused with advice', async (options, advice) => {
  await expect(analyze(SAME_MODEL, options)).rejects.toMatchObject({
    kind: 'input',
    message: expect.stringContaining(advice),
  })
})

test('a path that does not exist is refused by name', async () => {
  await expect(analyze('runs/none')).rejects.toThrow('no run folder or trials CSV at runs/none')
})
