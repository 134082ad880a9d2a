import fc from 'fast-check'
import { expect, test } from 'vitest'
import { redactChunks } from '../../src/engines/server/secrets.js'
import { installed, json, listening } from '../fakes/engine-installed.js'
import { openEngine } from '../fakes/engine-launch.js'
import { sendJson } from '../fakes/engine-server.js'
import { counts, ending, paced, played, sse, status, text } from '../fakes/engine-wire.js'

const KEY = 'sk-"made/up"-0123456789'
const TELLING = '0123456789'
const arm = { apiKeyEnv: 'STAND_IN_KEY', env: { STAND_IN_KEY: KEY } }

test('The key goes with every request, in the header alone.', async () => {
  const server = await listening()
  await (await openEngine({ ...arm, url: server.url })).trial()
  expect(new Set(server.requests.map(({ headers }) => headers.authorization))).toEqual(new Set([`Bearer ${KEY}`]))
  expect(JSON.stringify(server.requests.map(({ path, body }) => [path, body]))).not.toContain(TELLING)
})

test.each([
  ['an error status', [status(401), JSON.stringify({ error: { message: `Bad key ${KEY}` } })]],
  ['an error with no message', [sse({ error: { headers: { authorization: KEY } } })]],
  ['a URL in an error', [sse({ error: `see /login?key=${encodeURIComponent(KEY)}` })]],
  ['an error, where its message is cut', [sse({ error: `${'x'.repeat(980)}${KEY}` })]],
  ['a broken event', [`data: {"key":${JSON.stringify(KEY)}\n\n`]],
  [
    'the reply, a character at a time',
    [...paced(500, KEY.length, 20, (at) => text(KEY[at])), ending(counts(KEY.length))],
  ],
  ['the finish reason', [ending(counts(1), KEY)]],
])('A key that is echoed in %s is not in the trial.', async (_, steps) => {
  const result = await played(steps, { arm })
  const kept = JSON.stringify(result) + result.turn.chunks.map((chunk) => chunk.text).join('')
  expect(kept).toContain('[secret]')
  expect(kept).not.toMatch(/sk-|0123456789/)
})

test('A key that is echoed at the start, as a version or in the log, is in no error, identity or log.', async () => {
  const refusing = (_, response) => sendJson(response, { error: `Bad key ${KEY}` }, 401)
  const { url } = await listening({ routes: { '/v1/completions': refusing } })
  await expect(openEngine({ ...arm, url })).rejects.toThrow("Bad key [secret]). Check the arm's `api_key_env`.")

  const { env } = await installed('vllm', { routes: { '/version': json({ version: KEY }) } })
  const engine = await openEngine({ ...arm, engine: 'vllm', model: 'org/model', env: { ...arm.env, ...env } })
  expect(engine.identity.version).toBe('[secret]')
  await expect.poll(engine.logTail, { timeout: 30_000 }).toContain('stand-in: key [secret]')
})

test('A key that is not set, or that no header can carry, is refused by its name alone.', async () => {
  const { url, requests } = await listening()
  await expect(openEngine({ ...arm, url, env: {} })).rejects.toThrow('STAND_IN_KEY (`api_key_env`) is not set')
  const error = await openEngine({ ...arm, url, env: { STAND_IN_KEY: `${KEY}\nX: y` } }).catch((thrown) => thrown)
  expect(error.message).toBe('Arm "a": The key in STAND_IN_KEY has characters that no HTTP header can carry.')
  expect(requests).toEqual([])
})

test('A stand-in key of one letter leaves the reply alone.', async () => {
  const { reply } = await played([text('six boxes'), ending(counts(1))], {
    arm: { ...arm, env: { STAND_IN_KEY: 'x' } },
  })
  expect(reply).toBe('six boxes')
})

test('However a reply is cut into chunks, blanking them is the same as blanking the whole.', () => {
  const pieces = fc.array(fc.string({ unit: fc.constantFrom('a', 'b', 'ab', 'aba'), maxLength: 4 }))
  const property = fc.property(pieces, (texts) => {
    const chunks = texts.map((text) => ({ atMs: 0, channel: 'answer' as const, text }))
    redactChunks(chunks, ['abab'])
    expect(chunks.map((chunk) => chunk.text).join('')).toBe(texts.join('').replaceAll('abab', '[secret]'))
  })
  fc.assert(property, { seed: 3, numRuns: 300 })
})
