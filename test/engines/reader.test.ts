import { readdirSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { MAX_EVENT_CHARS } from '../../src/engines/wire/frames.js'
import { LLAMA_EVENTS } from '../../src/engines/wire/llama-events.js'
import { OLLAMA_EVENTS } from '../../src/engines/wire/ollama-events.js'
import { OPENAI_EVENTS } from '../../src/engines/wire/openai-events.js'
import { createReader } from '../../src/engines/wire/reader.js'
import { judge, turn } from '../checks/trials.js'
import { listening } from '../fakes/engine-installed.js'
import { openEngine, requestOf } from '../fakes/engine-launch.js'
import { recording } from '../fakes/engine-recordings.js'
import { counts, ending, line, llamaEnd, ollamaEnd, sse, text } from '../fakes/engine-wire.js'

const RUNS = { seed: 3, numRuns: 400 }
const FIXTURES = fileURLToPath(new URL('../fixtures/streams/', import.meta.url))
const RECORDINGS = readdirSync(FIXTURES).map((name) => recording(FIXTURES + name).body)
const dialects = fc.constantFrom(OPENAI_EVENTS, LLAMA_EVENTS, OLLAMA_EVENTS)
const sizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: 300 })), { minLength: 1 })

/** Reads a body in pieces of these sizes, over and over. */
function read(dialect, body: Buffer, pieces = [body.length]) {
  const reader = createReader(dialect, 64)
  for (let from = 0, at = 0; from < body.length; from += pieces[at++ % pieces.length]) {
    reader.read(body.subarray(from, from + pieces[at % pieces.length]), 1 + at)
  }
  reader.end({ kind: 'cut', message: 'cut' })
  return reader.reply
}
const timeless = ({ chunks, usage, failure }) => ({ chunks: chunks.map(({ atMs, ...rest }) => rest), usage, failure })

const FIELDS =
  `choices delta text content reasoning reasoning_content thinking tool_calls function arguments finish_reason
  usage prompt_tokens completion_tokens prompt_tokens_details cached_tokens timings cache_n prompt_n prompt_ms predicted_n
  predicted_ms token_ids metrics stop tokens_predicted tokens_evaluated message response done eval_count eval_duration
  prompt_eval_count`.split(/\s+/)
const values = fc.oneof(
  fc.constantFrom(null, true, false, 0, -1, 1e308, 5e-324, 2 ** 53 - 1, ''),
  fc.nat(99),
  fc.string(),
)
const { event } = fc.letrec((tie) => ({
  event: fc.dictionary(fc.constantFrom(...FIELDS), tie('value'), { maxKeys: 12, size: 'max' }),
  value: fc.oneof({ maxDepth: 2 }, { arbitrary: values, weight: 3 }, tie('event'), fc.tuple(tie('event'))),
}))
const damaged = fc
  .tuple(fc.constantFrom(...RECORDINGS), fc.nat(), fc.nat(40), fc.uint8Array())
  .map(([body, at, lost, noise]) =>
    Buffer.concat([body.subarray(0, at % body.length), noise, body.subarray((at % body.length) + lost)]),
  )
const anyBody = fc.oneof(
  fc.uint8Array({ size: 'medium' }).map((bytes) => Buffer.from(bytes)),
  damaged,
  fc
    .tuple(fc.array(event), fc.constantFrom(sse, line))
    .map(([events, frame]) => Buffer.from(events.map(frame).join(''))),
)

describe('however the bytes are split', () => {
  test.each([
    ['OpenAI-style', OPENAI_EVENTS, (words) => `: alive\n\n${text(words)}`, ending(counts(9))],
    ['llama-server', LLAMA_EVENTS, (content) => sse({ content, stop: false }), llamaEnd(9)],
    ['Ollama', OLLAMA_EVENTS, (response) => line({ response }), ollamaEnd(9)],
  ])('a %s stream gives the tokens that were sent', (_, dialect, frame, end) => {
    const tokens = fc.array(fc.string({ unit: 'binary', minLength: 1 }))
    const property = fc.property(tokens, sizes, fc.constantFrom('\n', '\r\n'), (sent, pieces, newline) => {
      const body = Buffer.from((sent.map(frame).join('') + end).replaceAll('\n', newline))
      const { chunks, usage, failure } = read(dialect, body, pieces)
      expect([chunks.map((chunk) => chunk.text), usage.outputTokens, failure]).toEqual([sent, 9, undefined])
    })
    fc.assert(property, { ...RUNS, numRuns: 150 })
  })

  test('a damaged or senseless stream gives the same reply as in one read', () => {
    const property = fc.property(dialects, anyBody, sizes, (dialect, body, pieces) => {
      expect(timeless(read(dialect, body, pieces))).toEqual(timeless(read(dialect, body)))
    })
    fc.assert(property, RUNS)
  })
})

test('No bytes make the reader or the checks throw, or give a figure that is negative or not finite.', () => {
  const property = fc.property(dialects, anyBody, sizes, (dialect, body, pieces) => {
    const { chunks, usage, failure } = read(dialect, body, pieces)
    const { metrics } = judge(turn({ chunks, usage, failure }))
    expect(Object.values(metrics).filter((value) => value !== null && !(value >= 0 && value < Infinity))).toEqual([])
  })
  fc.assert(property, RUNS)
})

test('JSON that is nested deeper than the stack is an error like any other.', () => {
  const deep = `${'['.repeat(200_000)}${']'.repeat(200_000)}`
  expect(read(OPENAI_EVENTS, Buffer.from(`data: {"error":${deep}}\n\n`)).failure.kind).toBe('error')
})

describe('a server that never stops', () => {
  async function flooded(start: string, again: string, code = 200) {
    const server = await listening({
      async onMeasured(_, response) {
        response.writeHead(code).write(start)
        while (!response.destroyed) await new Promise((done) => response.write(again, () => setImmediate(done)))
      },
    })
    const { status, turn } = await (await openEngine({ url: server.url })).trial(requestOf(512, 32))
    expect(status).toBe('failed')
    return turn.failure
  }
  const MIB = 'x'.repeat(2 ** 20)

  test.each([
    ['tokens', '', text(' more').repeat(100), '1152 chunks'],
    ['comments', '', `: ${MIB}\n\n`, '64 MiB'],
    ['one event', 'data: {"choices":[{"text":"', MIB, `over ${MAX_EVENT_CHARS / 2 ** 20} MiB`],
    ['the lines of one event', '', `data: ${MIB}\n`, 'One stream event'],
    ['one line of JSON', '{"response":"', MIB, 'One stream event'],
  ])('sending %s reaches a limit', async (_, start, again, limit) => {
    expect(await flooded(start, again)).toEqual({ kind: 'limit', message: expect.stringContaining(limit) })
  })

  test('explaining an error is cut short', async () => {
    expect((await flooded('', MIB, 500)).message).toBe(`HTTP 500: ${'x'.repeat(990)}`)
  })
})

test('A silent server times out on the real clock, and an interrupt ends the wait at once.', async () => {
  const { url } = await listening({ onMeasured: () => true })
  const impatient = await openEngine({ url }, { limits: { firstTokenS: 0.05 } })
  expect((await impatient.trial()).codes).toEqual(['stalled'])
  const patient = await openEngine({ url })
  expect((await patient.generate(requestOf(), AbortSignal.timeout(20))).failure.kind).toBe('aborted')
})

test('A prompt of 262,144 words arrives whole.', async () => {
  const { url } = await listening()
  expect((await (await openEngine({ url })).trial(requestOf(262_144, 2))).metrics.prompt_tokens).toBe(262_144)
})
