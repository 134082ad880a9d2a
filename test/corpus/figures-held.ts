import { fileURLToPath } from 'node:url'
import { execa } from 'execa'
import { expect } from 'vitest'
import { importResults } from '../../src/lab/import.js'

const SCRIPT = fileURLToPath(new URL('figures-held.py', import.meta.url))

type Figures = { workload: string | null; metric: string; n: number | null } & Record<'mean' | 'sd', number | null>

const sorted = <T extends Figures>(all: T[]) =>
  all.toSorted((a, b) => `${a.workload} ${a.metric}`.localeCompare(`${b.workload} ${b.metric}`))

/** llama-bench prints its runs to six digits, and works out its sd in a way that loses a few. */
const near = (value: number | null, digits = 5) =>
  value === null ? null : expect.closeTo(value, digits - 1 - Math.ceil(Math.log10(value || 1e-9)))

/** tare must find exactly the figures that the Python script finds: none missing, none added. */
export async function expectFiguresHeld(file: string) {
  const held: (Figures & { values: number[] | null })[] = JSON.parse((await execa('python3', [SCRIPT, file])).stdout)
  const { results } = await importResults([file])
  expect(held.length).toBeGreaterThan(1)
  expect(sorted(results)).toMatchObject(
    sorted(held).map(({ mean, sd, values, ...exact }) => ({
      ...exact,
      mean: near(mean, 6),
      sd: near(sd),
      values: values?.map((value) => near(value, 6)) ?? null,
    })),
  )
  return results
}
