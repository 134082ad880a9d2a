import { join } from 'node:path'
import { execa } from 'execa'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { CHECK_SPAN } from '../../src/machine/check.js'
import { openProbe } from '../../src/machine/probes/open.js'
import { ROOT } from '../fakes/cli.js'
import { TOOLS, TOOLS_PATH } from './tools.js'

const { signal } = new AbortController()

afterEach(() => vi.unstubAllEnvs())

test.each([
  ['blas', /^cpu blas f32 n=\d+ threads=\d+/],
  ['mlx', /^cpu mlx f32 n=512/],
])('the %s GEMM computes a right product on the CPU, check after check', async (backend, basis) => {
  vi.stubEnv('TARE_GEMM', backend)
  // MLX is found through mlx-lm's own Python.
  vi.stubEnv('PATH', TOOLS_PATH)
  const { probe, passedOver } = await openProbe(['cpu'], signal)
  expect(passedOver).toEqual([])
  onTestFinished(probe.close)
  expect(probe.basis).toMatch(basis)
  for (let check = 0; check < 2; check++) expect(await probe.measure(CHECK_SPAN, signal)).toBeGreaterThan(0)
})

test('the MLX probe refuses a wrong product', async () => {
  const script = `
import mlx_gemm
def transposed(product): product.c = product.a.T @ product.b
mlx_gemm.Product.multiply = transposed
mlx_gemm.main()`
  const python = join(TOOLS, 'mlx/bin/python')
  const { stdout } = await execa(python, ['-B', '-c', script, 'cpu'], { cwd: join(ROOT, 'probes'), input: '' })
  expect(JSON.parse(stdout)).toEqual({ error: 'its product was wrong' })
})
