// Streams that others recorded. The project's own are in test/fixtures/streams, and test/engines/recordings.test.ts.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { expectCounts, recording, replay } from '../fakes/engine-recordings.js'
import { scriptedEngine } from '../fakes/engine-wire.js'

if (!process.env.TARE_CORPUS) throw new Error('Set TARE_CORPUS to the folder that holds streams/.')
const FOLDER = join(process.env.TARE_CORPUS, 'streams')
const FIXTURES = fileURLToPath(new URL('../fixtures/streams', import.meta.url))

const STREAMS = [
  ['llama-server-b10499-chat-length.sse', 'openai', [35, 34, 24, 20, 0, 98], 'length', 23 / 0.675512],
  ['llama-server-b10499-chat-reasoning-cached.sse', 'openai', [16, 15, 102, 1, 96, 440], 'stop', 101 / 0.838497],
  ['ollama-chat-length.ndjson', 'ollama', [18, null, 64, 64, 0, 277], 'length', 63 / 0.81082967],
  ['ollama-chat-smoke.ndjson', 'ollama', [39, null, 289, 288, 0, 1332], 'stop', 288 / 4.38890363],
] as const
const OVERFLOW = 'llama-server-b10499-overflow-400.json'
const PROPS = 'llama-server-b10499-props.json'

test.each(STREAMS)('%s gives its counts.', async (name, engine, counts, finishReason, decodeTps) => {
  const result = await replay(join(FOLDER, name), engine, counts[0], counts[2])
  expectCounts(result, [...counts])
  expect(result.turn.usage).toMatchObject({ finishReason, serverDecodeTps: expect.closeTo(decodeTps) })
  expect(result.metrics.output_tokens).toBe(counts[2])
})

test(`${OVERFLOW} is a prompt that was refused as too long.`, async () => {
  const { codes, said } = await replay(join(FOLDER, OVERFLOW), 'llama-server', 2009, 16)
  expect(codes).toEqual(['truncated'])
  expect(said('truncated').message).toContain('(512 tokens)')
})

test(`${PROPS} gives the build, the context, the slots and the model.`, async () => {
  const routes = { '/props': (_, response) => response.end(recording(join(FOLDER, PROPS)).body) }
  const { identity } = await scriptedEngine([], { arm: { engine: 'llama-server', model: undefined }, routes })
  expect(identity).toMatchObject({ version: 'b10499-6d05498', contextTokens: 4096, settings: { slots: 4 } })
  expect(identity.model).toMatchObject({ name: 'Qwen3-VL-2B-Instruct-Q8_0.gguf', quantization: 'q8_0' })
})

test('Every other recording in the folder is a fixture, byte for byte.', () => {
  const above = [...STREAMS.map(([name]) => name), OVERFLOW, PROPS]
  const others = readdirSync(FOLDER).filter((name) => !above.includes(name))
  expect(others.toSorted()).toEqual(readdirSync(FIXTURES).toSorted())
  for (const name of others)
    expect(readFileSync(join(FIXTURES, name), 'utf8')).toBe(readFileSync(join(FOLDER, name), 'utf8'))
})
