// Runs every `tare` line of the manual, page by page, as a reader would.
import { once } from 'node:events'
import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { parse, stringify } from 'yaml'
import { argumentsOf, PAGES } from '../docs/pages.js'
import { scratch, tare, tareProcess } from '../fakes/cli.js'
import { provide, readersFolder, withStandIns } from './docs-reader.js'
import { TOOLS_PATH } from './tools.js'

// A gate can stay shut for minutes on a busy machine, so no line keeps one.
const SMALL = '--prompt-tokens 32 --output-tokens 32 --no-gate --blocks'.split(' ')
/** Each leaves room for a block or so. */
const SHORTENED = {
  run: ['--for', '5s'],
  resume: ['--for', '5s'],
  compare: [...SMALL, '1'],
  selftest: [...SMALL, '2'],
  // It needs decode rates to go on. 32 tokens take 10 ms here, and a busy machine may hand them over all at once.
  tune: [...SMALL.with(SMALL.indexOf('--output-tokens') + 1, '384'), '3'],
}

const SKIPPED = [
  // No host of the manual's may be contacted. places.test.ts and phone.test.ts start their own.
  (args) => args.includes('--on'),
  // It has a gate, so it needs the machine to itself, which released.test.ts has.
  (args) => args[0] === 'demo',
  // It needs a run of real engines, and repeat.test.ts gives it one.
  (args) => args[0] === 'repeat' && !args.includes('--show'),
]

const linesOf = ({ commands }) => commands.filter((line) => !SKIPPED.some((applies) => applies(argumentsOf(line))))

function shortened([command, ...rest]) {
  const kept = rest.filter((word, at) => word !== '--for' && rest[at - 1] !== '--for')
  // Threads that wait for each other on a busy machine are many times slower than one.
  const threads =
    ['compare', 'selftest'].includes(command) && !rest.join().includes('threads=') ? ['--threads', '1'] : []
  return [command, ...kept, ...(SHORTENED[command] ?? []), ...threads]
}

/** The words that may name something to be read, also within `ENGINE=MODEL` and `NAME=A,B`. */
function inputsOf(args) {
  const isInput = (_, at) => at > 0 && args[0] !== 'init' && !['-o', '--out', '--report'].includes(args[at - 1])
  return args.filter(isInput).flatMap((word) => (word.includes(' ') ? [] : word.split(/[=,]/)))
}

let calibrations = null

/** `tare calibrate` is the same line on every page, so it runs once and the others get what it kept. */
async function runLine(dir, args) {
  const calibrates = args.join(' ') === 'calibrate'
  const kept = join(dir, 'home/calibrations.json')
  if (calibrates && calibrations) {
    if (calibrations.kept !== kept) cpSync(calibrations.kept, kept)
    return calibrations.result
  }
  // The commands that measure get a process of their own. The others would spend most of theirs in starting.
  const start = calibrates || args[0] in SHORTENED ? tareProcess : tare
  const result = await start(dir, shortened(args), { PATH: TOOLS_PATH })
  if (calibrates) calibrations = { kept, result }
  return result
}

/** Stands in for a post's address, which tare is to quote and never open. */
async function listener() {
  const calls = []
  const server = createServer((socket) => calls.push(socket.destroy())).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close())
  return { calls, url: `https://127.0.0.1:${server.address().port}/the-post` }
}

test.each(PAGES.filter((page) => linesOf(page).length > 0))('the commands of $file run', async (page) => {
  const dir = readersFolder(scratch())
  const post = await listener()
  const read = (file) => readFileSync(join(dir, file), 'utf8')
  const write = (file, text) => writeFileSync(join(dir, file), text)
  for (const line of linesOf(page)) {
    const args = argumentsOf(line).map((word) => (/^https?:/.test(word) ? post.url : word))
    for (const word of inputsOf(args)) await provide(word, dir, page)
    // A protocol that tare drafted has the default gate.
    if (args[0] === 'sign') write(args[1], stringify({ ...parse(read(args[1])), gates: { gemm: 'off' } }))
    const { exitCode, stdout, stderr } = await runLine(dir, args)
    const retracts = args[0] === 'audit' && stdout.includes('to retract')
    expect.soft(exitCode, `${line}\n${stdout}\n${stderr}`).toBe(retracts ? 1 : 0)
    if (args.includes(post.url)) expect(read(args[args.indexOf('-o') + 1])).toContain(post.url)
    // The reader is told to edit what `init` wrote until it looks like the page's example.
    if (args[0] === 'init' && page.files[0]) write(args[1], withStandIns(page.files[0]))
  }
  expect(post.calls).toEqual([])
})
