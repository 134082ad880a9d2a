// Whole replies of real llama-server and Ollama.
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { expectCounts, recording, replay } from '../fakes/engine-recordings.js'
import { scriptedEngine } from '../fakes/engine-wire.js'

const path = (name: string) => fileURLToPath(new URL(`../fixtures/streams/${name}.http`, import.meta.url))
const route = (name: string) => (_, response) => response.end(recording(path(name)).body)

test.each([
  ['llama-completion', 'llama-server', 201, [201, 0, 16, 16, 0, 61], 'valid'],
  ['llama-completion-repeat', 'llama-server', 201, [201, 200, 16, 16, 0, 61], 'cache-hit'],
  ['llama-overflow-during-decode', 'llama-server', 1013, [1013, 1, 11, 11, 0, 43], 'truncated'],
  ['llama-v1-chat', 'openai', 201, [221, 1, 16, 16, 0, 63], 'valid'],
  ['llama-v1-completions', 'openai', 201, [201, 1, 16, 16, 0, 61], 'valid'],
  ['ollama-chat', 'ollama', 201, [221, null, 16, 16, 0, 59], 'valid'],
  ['ollama-generate-raw', 'ollama', 201, [201, null, 16, 16, 0, 61], 'valid'],
  ['ollama-generate-raw-repeat', 'ollama', 201, [201, null, 16, 16, 0, 61], 'valid'],
  ['ollama-overlong-generate', 'ollama', 3001, [1024, null, 16, 16, 0, 60], 'truncated'],
  ['ollama-v1-chat', 'openai', 201, [221, null, 16, 16, 0, 60], 'valid'],
])('%s gives its counts.', async (name, engine, built, counts, judged) => {
  const result = await replay(path(name), engine, built, 16)
  expectCounts(result, counts)
  expect(result.status === 'valid' ? 'valid' : result.codes[0]).toBe(judged)
})

test.each([
  ['llama-completion', 'llama-server', 166.802, 15 / 0.100345],
  ['llama-v1-chat', 'openai', 110.84, 15 / 0.079524],
  ['ollama-generate-raw', 'ollama', 182.562011, 15 / 0.055359839],
])("%s gives the server's own timings in tare's units.", async (name, engine, prefillMs, decodeTps) => {
  const { usage } = (await replay(path(name), engine, 201, 16)).turn
  expect([usage.serverPrefillMs, usage.serverDecodeTps]).toEqual([expect.closeTo(prefillMs), expect.closeTo(decodeTps)])
})

test.each([
  ['llama-overflow-completion', 'llama-server', 'request (3001 tokens) exceeds the available context size'],
  ['ollama-overlong-truncate-false', 'ollama', 'the input length exceeds the context length'],
])('%s is a prompt that was refused as too long.', async (name, engine, words) => {
  const { codes, said } = await replay(path(name), engine, 3001, 16)
  expect(codes).toEqual(['truncated'])
  expect(said('truncated').message).toContain(words)
})

test('llama-props gives the build, the context and the model without its folder.', async () => {
  const { identity } = await scriptedEngine([], {
    arm: { engine: 'llama-server', model: undefined },
    routes: { '/props': route('llama-props') },
  })
  expect(identity).toMatchObject({ version: 'b1-3c585b3', contextTokens: 1024, model: { name: 'tare-29m-Q8_0.gguf' } })
})

test('ollama-ps gives the context in effect and the device, and that the model stays loaded.', async () => {
  const engine = await scriptedEngine([], {
    arm: { engine: 'ollama', model: 'tare-q8' },
    routes: { '/api/ps': route('ollama-ps') },
  })
  expect([engine.identity.contextTokens, engine.identity.device, engine.loadMs]).toEqual([1024, 'cpu', null])
  expect(await engine.stop()).toEqual({ resident: ['tare-q8:latest'] })
})
