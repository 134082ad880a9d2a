#!/usr/bin/env node
// A small OpenAI-style engine whose true speed is known: a program for an arm's `command`, and the core of
// engine-server.ts. A word is a token. Faults strike measured requests only: those that ask for more than one token.
import { appendFileSync, existsSync, realpathSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'

const WORDS = 'the quick brown fox jumps over a lazy dog while seven bright stars rise above calm water'.split(' ')

/** Serves `handle({ method, path, headers, body }, response)` on loopback. */
export function serve(port, handle) {
  const server = createServer({ noDelay: true }, async (request, response) => {
    const parts = []
    request.on('data', (part) => parts.push(part))
    await new Promise((done) => request.on('end', done))
    const body = JSON.parse(Buffer.concat(parts).toString() || '{}')
    await handle({ method: request.method, path: request.url, headers: request.headers, body }, response)
  })
  return new Promise((done) => server.listen(port, '127.0.0.1', () => done(server)))
}

export function sendJson(response, value, status = 200) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value))
}

export function promptWords(body) {
  const text = body.prompt ?? body.messages?.map((message) => message.content).join(' ') ?? ''
  return text.split(/\s+/).filter(Boolean)
}

/** Answers one request as a sound server would. `midway` is called after half of the tokens; true leaves it hanging. */
export async function answer({ path, body }, response, options = {}) {
  const { tps = 2000, ttftMs = 5, prefillTps = Infinity, tokensPerChunk = 1, midway } = options
  if (path === '/v1/models') return sendJson(response, { data: [{ id: 'fake' }] })
  if (path === '/tokenize') return sendJson(response, { count: promptWords(body).length })
  if (path !== '/v1/completions' && path !== '/v1/chat/completions')
    return sendJson(response, { error: 'no route' }, 404)

  const promptTokens = promptWords(body).length
  const total = body.max_tokens ?? 16
  const firstAtMs = performance.now() + ttftMs + (1000 * promptTokens) / prefillTps
  const send = (event) => response.write(`data: ${JSON.stringify(event)}\n\n`)
  const choice = (text) => (body.messages ? { delta: { content: text } } : { text })
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  for (let sent = 0; sent < total && !response.destroyed; sent += tokensPerChunk) {
    const waitMs = firstAtMs + (1000 * sent) / tps - performance.now()
    if (waitMs > 0) await sleep(waitMs)
    if (sent > 0 && sent >= total / 2 && (await midway?.())) return
    const words = Array.from({ length: Math.min(tokensPerChunk, total - sent) }, (_, at) => wordAt(sent + at))
    send({ choices: [{ ...choice(words.join('')), finish_reason: null }] })
  }
  send({ choices: [{ ...choice(''), finish_reason: 'length' }] })
  if (body.stream_options?.include_usage) {
    send({ choices: [], usage: { prompt_tokens: promptTokens, completion_tokens: total } })
  }
  response.end('data: [DONE]\n\n')
}

/** Text that does not repeat itself, so that it is not taken for a degenerate reply. */
function wordAt(index) {
  return ` ${WORDS[index % WORDS.length]}${Math.floor(index / WORDS.length) || ''}`
}

async function main() {
  const valued = ['port', 'tps', 'ttft-ms', 'prefill-tps', 'tokens-per-chunk', 'load-ms', 'log', 'name']
  // --crash-on N, --hang-on N, --oom-on N: on the Nth measured request. --once FILE: only if FILE is not there yet.
  const faults = ['crash-on', 'hang-on', 'oom-on', 'once']
  const switches = ['never-ready', 'exit-at-start', 'ignore-sigterm']
  const options = Object.fromEntries([
    ...[...valued, ...faults].map((name) => [name, { type: 'string' }]),
    ...switches.map((name) => [name, { type: 'boolean' }]),
  ])
  const { values } = parseArgs({ options, strict: false })
  const number = (name) => (values[name] === undefined ? undefined : Number(values[name]))
  const log = (entry) => {
    const line = JSON.stringify({ ...entry, name: values.name, pid: process.pid, at: Date.now() })
    if (values.log) appendFileSync(values.log, `${line}\n`)
  }
  const strikes = (due) => {
    if (!due || (values.once && existsSync(values.once))) return false
    if (values.once) writeFileSync(values.once, '')
    return true
  }
  const die = (words) => {
    console.error(`fake engine: ${words}`)
    process.exit(1)
  }

  log({ event: 'start', args: process.argv.slice(2) })
  console.error('fake engine: loading')
  process.on('SIGTERM', () => {
    log({ event: 'stop' })
    if (!values['ignore-sigterm']) process.exit(0)
  })
  if (strikes(values['exit-at-start'])) die('cannot load the model')
  const readyAtMs = strikes(values['never-ready']) ? Infinity : performance.now() + (number('load-ms') ?? 0)
  let measured = 0
  await serve(number('port'), (request, response) => {
    if (performance.now() < readyAtMs) return sendJson(response, { error: { message: 'Loading model' } }, 503)
    const turn = request.body.max_tokens > 1 ? ++measured : undefined
    log({ event: 'request', path: request.path, body: request.body })
    const midway = () => {
      if (strikes(turn && turn === number('crash-on'))) die('crashed')
      if (strikes(turn && turn === number('oom-on'))) process.kill(process.pid, 'SIGKILL')
      return strikes(turn && turn === number('hang-on'))
    }
    const speed = { tps: number('tps'), ttftMs: number('ttft-ms'), prefillTps: number('prefill-tps') }
    return answer(request, response, { ...speed, tokensPerChunk: number('tokens-per-chunk'), midway })
  })
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) await main()
