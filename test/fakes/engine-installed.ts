import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { onTestFinished } from 'vitest'
import { scratch } from './cli.js'
import { type EngineServerOptions, sendJson, startEngineServer } from './engine-server.js'

const STAND_IN = fileURLToPath(new URL('./engine-stand-in.mjs', import.meta.url))

/** A route that answers with JSON, or with what a function of the request gives. */
export const json = (value: unknown) => (request, response) =>
  sendJson(response, typeof value === 'function' ? value(request) : value)

/** A server in this process, until the test ends. */
export async function listening(options: EngineServerOptions = {}) {
  const server = await startEngineServer({ ttftMs: 0, ...options })
  onTestFinished(server.close)
  return server
}

/** Puts a stand-in named `program` on the `PATH` of `env`. `calls` lists each time that it was run. */
export async function installed(program: string, options: EngineServerOptions = {}) {
  const server = await listening(options)
  const dir = scratch()
  const log = join(dir, 'calls.log')
  mkdirSync(join(dir, 'bin'))
  writeFileSync(join(dir, 'bin', program), `#!/bin/sh\nexec "${process.execPath}" "${STAND_IN}" "$@"\n`, {
    mode: 0o755,
  })
  const env = { PATH: join(dir, 'bin'), STAND_IN_LOG: log, STAND_IN_UPSTREAM: new URL(server.url).port }
  const calls = (): { args: string[]; env: Record<string, string>; pid: number }[] =>
    (existsSync(log) ? readFileSync(log, 'utf8') : '')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
  return { server, dir, env, calls }
}
