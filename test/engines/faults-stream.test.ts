// Streams that fail, end early, or arrive in odd pieces. The numbers are those of docs/engines.md.
import { describe, expect, test } from 'vitest'
import { requestOf } from '../fakes/engine-launch.js'
import {
  counts,
  DONE,
  ending,
  finished,
  line,
  llamaEnd,
  ollamaEnd,
  paced,
  played,
  scriptedEngine,
  sse,
  status,
  text,
  word,
} from '../fakes/engine-wire.js'

const near = (value: number) => expect.closeTo(value, 2)
const OLLAMA = { arm: { engine: 'ollama' } } as const
const LLAMA = { arm: { engine: 'llama-server' } } as const
const END = ending(counts(32))
const NO_RATES = { ttft_ms: null, prefill_tps: null, decode_tps: null, effective_tps: null }
const ollamaToken = (at: number) => line({ response: word(at), done: false })
const llamaToken = (at: number) => sse({ content: word(at), stop: false, tokens_predicted: at + 1 })

function expectFailed(result, words: string, code = 'stream-error') {
  expect(result).toMatchObject({ status: 'failed', codes: [code], metrics: NO_RATES })
  expect(result.said(code).message).toContain(words)
}

describe("7. An error under HTTP 200 fails the trial, in the server's words", () => {
  const message = 'out of memory'
  test.each([
    ['an error object', sse({ error: { message, type: 'server_error' } }) + DONE],
    ['an error string', sse({ error: message }) + DONE],
    ['an error, then a proper ending', sse({ error: { message } }) + END],
    ['a proper finish, then an error', finished() + sse({ error: { message } }) + DONE],
    ['an object of the type error', sse({ object: 'error', message })],
    ['an error inside the choice', sse({ choices: [{ error: { message }, finish_reason: null }] }) + END],
    ['a named event', `event: error\ndata: ${message}\n\n`],
    ['an error field', `error: ${JSON.stringify({ message })}\n\n`],
    ['bare JSON', line({ error: { message } })],
    ['a detail', JSON.stringify({ detail: message })],
    ['plain text', `data: RuntimeError: ${message}\n\n${DONE}`],
  ])('as %s, at once or after some tokens', async (_, error) => {
    expectFailed(await played([100, error]), message)
    expectFailed(await played([...paced(500, 16, 20), error]), message)
  })

  test("as Ollama's error line, a finish reason, or an event that is not JSON", async () => {
    expectFailed(await played([...paced(500, 16, 20, ollamaToken), line({ error: message })], OLLAMA), message)
    expectFailed(await played([...paced(500, 16, 20), ending(counts(16), 'abort')]), '"abort"')
    expectFailed(await played([...paced(500, 16, 20), 'data: {"choi\n\n', END]), 'not JSON')
  })

  test('and so does an error status, or a redirect, which is not followed', async () => {
    expectFailed(await played([status(500), line({ error: { message } })]), `HTTP 500: ${message}`)
    expectFailed(await played([status(502), '<html>Bad Gateway</html>']), 'Bad Gateway')
    const { trial, server } = await scriptedEngine([(response) => response.writeHead(307, { location: '/moved' })])
    expectFailed(await trial(), 'redirect')
    expect(server.requests.map(({ path }) => path)).not.toContain('/moved')
  })

  test('but an error field that holds nothing is no error', async () => {
    const tokens = paced(500, 32, 20, (at) => text(word(at), { error: null }))
    expect((await played([...tokens, END])).status).toBe('valid')
  })
})

describe('8. A reply that is asked for 100 tokens', () => {
  const request = requestOf(512, 100)
  test.each([
    ['an OpenAI-style server', [...paced(500, 3, 20), ending(counts(3), 'stop')], {}],
    ['a server that blames the length', [...paced(500, 3, 20), ending(counts(3))], {}],
    ['Ollama', [...paced(500, 3, 20, ollamaToken), ollamaEnd(3, 512, { done_reason: 'stop' })], OLLAMA],
    ['llama-server', [...paced(500, 3, 20, llamaToken), llamaEnd(3, 512, { stop_type: 'eos' })], LLAMA],
  ])('and ends after 3 on %s is short, and keeps its prefill', async (_, steps, options) => {
    const result = await played(steps, { ...options, request })
    expect([result.status, result.codes]).toEqual(['valid', ['short-output']])
    expect(result.metrics).toMatchObject({ ...NO_RATES, output_tokens: 3, ttft_ms: near(500), prefill_tps: near(1024) })
  })

  test.each([3, 0])('and brings %d, which the server counts as 100, has no rate from that count', async (sent) => {
    const { codes, metrics } = await played([...paced(500, sent, 20), 600, ending(counts(100))], { request })
    expect(codes).toContain('usage-doubtful')
    expect(metrics).toMatchObject({ decode_tps: null, effective_tps: null })
  })

  test.each([
    ['a clean close', paced(500, 40, 20), {}],
    ['a dropped connection', [...paced(500, 40, 20), (response) => response.destroy()], {}],
    ['a reset', [...paced(500, 40, 20), (response) => response.socket.resetAndDestroy()], {}],
    ['half an event', [...paced(500, 40, 20), finished().slice(0, -6)], {}],
    ['usage and no finish', [...paced(500, 40, 20), sse({ choices: [], usage: counts(40) })], {}],
    ['an empty body', [], {}],
    ['a web page', ['<html>Sign in</html>'], {}],
    ['no done line from Ollama', paced(500, 40, 20, ollamaToken), OLLAMA],
    ['no stop event from llama-server', paced(500, 40, 20, llamaToken), LLAMA],
  ])('and ends in %s has failed', async (_, steps, options) => {
    expectFailed(await played(steps, { ...options, request }), 'no terminal record')
  })

  test('and gets a dropped connection for an answer has failed', async () => {
    expectFailed(await played([(response) => response.destroy()], { request }), 'no answer')
  })
})

describe.each([
  ['Server-sent events', text, ending, {}],
  ['JSON lines', (words) => line({ response: words }), ({ completion_tokens }) => ollamaEnd(completion_tokens), OLLAMA],
])('16. %s are parsed whole', (_, event, end, options) => {
  const textsOf = async (steps) => {
    const { turn } = await played(steps, options)
    expect(turn.failure).toBeUndefined()
    return turn.chunks.map((chunk) => chunk.text)
  }

  test('when a character is split, and are timed by their last byte', async () => {
    const bytes = Buffer.from(event('中'))
    const cut = bytes.indexOf(0xe4) + 1
    const { turn, metrics } = await played(
      [100, bytes.subarray(0, cut), 500, bytes.subarray(cut), end(counts(1))],
      options,
    )
    expect([turn.chunks[0].text, metrics.ttft_ms]).toEqual(['中', near(500)])
  })

  test('when 1 MB comes in many reads', async () => {
    const long = 'é'.repeat(500_000)
    const bytes = Buffer.from(event(long))
    const reads = Array.from({ length: 250 }, (_, at) => bytes.subarray(at * 4097, (at + 1) * 4097))
    expect(await textsOf([...reads.filter((read) => read.length > 0), end(counts(1))])).toEqual([long])
  })

  test('when many come in one read, with either line ending, behind a byte order mark, or with no last newline', async () => {
    const words = ['a', '\n', 'data: [DONE]', '\u2028', '😀', '{"error":1}']
    const body = words.map((one) => event(one)).join('') + end(counts(6))
    for (const form of [body, body.replaceAll('\n', '\r\n'), `\ufeff${body}`, body.trimEnd()]) {
      expect(await textsOf([form])).toEqual(words)
    }
  })
})

describe('17. A prefill of 690 s is a valid trial', () => {
  const limits = { firstTokenS: 7200, stallS: 120 }
  test.each([
    ['no headers', []],
    ['headers and no body', [(response) => response.flushHeaders()]],
    ['a role and then nothing', [sse({ choices: [{ delta: { role: 'assistant' } }] })]],
  ])('with %s', async (_, early) => {
    const noSocketLimit = (_response, client) => expect(client.timeout ?? 0).toBe(0)
    const steps = [...early, 301_000, noSocketLimit, 689_000, ...paced(690_000, 32, 20), END]
    expect(await played(steps, { limits })).toMatchObject({ status: 'valid', metrics: { ttft_ms: near(690_000) } })
  })

  test('and so is one under a limit too long for a timer', async () => {
    const result = await played([1000, ...paced(690_000, 32, 20), END], { limits: { firstTokenS: 1e9, stallS: 1e9 } })
    expect(result.status).toBe('valid')
  })

  test('unless it passes limits.first_token_s', async () => {
    expectFailed(await played([601_000, ...paced(690_000, 32, 20), END]), '600 s (limits.first_token_s)', 'stalled')
  })
})

describe('18. A stream that stays open and silent', () => {
  test('has stalled, and a slow one has not', async () => {
    expectFailed(
      await played([...paced(500, 16, 20), 61_000, ...paced(62_000, 16, 20), END]),
      'after 16 chunks',
      'stalled',
    )
    expect((await played([...paced(500, 32, 59_000), END])).status).toBe('valid')
  })

  test('after its last record is a whole reply', async () => {
    const open = [...paced(500, 32, 20), finished(), sse({ choices: [], usage: counts(32) }), 7000, 100_000]
    expect(await played(open)).toMatchObject({ status: 'valid', durationMs: near(1120) })
  })

  test('after an error status has failed with that status', async () => {
    const result = await played([status(500), 'out of memory', 601_000, 700_000])
    expectFailed(result, 'HTTP 500: out of memory')
  })
})
