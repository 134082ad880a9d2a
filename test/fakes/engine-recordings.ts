// Replays recorded replies over HTTP. The counts to expect were worked out with a separate script, not by tare's parser.
import { readFileSync } from 'node:fs'
import { expect } from 'vitest'
import { requestOf } from './engine-launch.js'
import { played, status } from './engine-wire.js'

/** A `.http` file has its status line and headers, and a body that is already de-chunked. */
export function recording(path: string) {
  const text = readFileSync(path, 'utf8')
  const [head = '', code = /-400\./.test(path) ? 400 : 200] = /^HTTP\/1.1 (\d+).*?\r?\n\r?\n/s.exec(text) ?? []
  return { code: Number(code), body: Buffer.from(text.slice(head.length)) }
}

/** In reads of 97 bytes, 2 ms apart, as the answer to a prompt that was built with `built` tokens. */
export function replay(path: string, engine: string, built: number, maxTokens: number) {
  const { code, body } = recording(path)
  const starts = Array.from({ length: Math.ceil(body.length / 97) }, (_, at) => at * 97)
  const reads = starts.flatMap((from, at) => [300 + 2 * at, body.subarray(from, from + 97)])
  return played([status(code), ...reads], { arm: { engine }, request: requestOf(built, maxTokens) })
}

/** Prompt, cached and output tokens; then the answer's chunks, the reasoning's chunks, and the bytes of all text. */
export function expectCounts({ turn: { usage, chunks, failure } }, expected: (number | null)[]) {
  const inChannel = (channel: string) => chunks.filter((chunk) => chunk.channel === channel).length
  const bytes = Buffer.byteLength(chunks.map((chunk) => chunk.text).join(''))
  expect(failure).toBeUndefined()
  const stated = [usage.promptTokens, usage.cachedTokens, usage.outputTokens]
  expect([...stated, inChannel('answer'), inChannel('reasoning'), bytes]).toEqual(expected)
}
