// `npm run bench` runs every benchmark; `npm run bench -- gemm soak` runs those named.
import { readdirSync } from 'node:fs'
import type { Benchmark } from './benchmark.js'

const SUFFIX = '.bench.ts'
const known = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length))
const asked = process.argv.slice(2)
const unknown = asked.filter((name) => !known.includes(name))
if (unknown.length > 0) {
  console.error(`No benchmark is called ${unknown.join(', ')}. Choose from: ${known.join(', ')}.`)
  process.exit(2)
}

for (const name of asked.length > 0 ? asked : known) {
  const benchmark: Benchmark = (await import(`./${name}${SUFFIX}`)).default
  console.log(`\n## ${name}\n\n| | Measured | Target | |\n|---|---|---|---|`)
  for (const { what, measured, target, met } of await benchmark()) {
    console.log(`| ${what} | ${measured} | ${target} | ${met === null ? '' : met ? 'met' : '**missed**'} |`)
    if (met === false) process.exitCode = 1
  }
}
