import type { IncomingHttpHeaders, ServerResponse } from 'node:http'
import { fileURLToPath } from 'node:url'
import { answer, serve } from './engine-program.mjs'

export { promptWords, sendJson } from './engine-program.mjs'

/** The same server as a program: `[process.execPath, ENGINE_PROGRAM, '--port', '{port}']`. */
export const ENGINE_PROGRAM = fileURLToPath(new URL('./engine-program.mjs', import.meta.url))

// biome-ignore lint/suspicious/noExplicitAny: tests read whatever field they expect to have been sent
export type Seen = { method: string; path: string; headers: IncomingHttpHeaders; body: Record<string, any> }

type Handler = (request: Seen, response: ServerResponse) => unknown

export type EngineServerOptions = {
  port?: number
  tps?: number
  ttftMs?: number
  prefillTps?: number
  tokensPerChunk?: number
  /** Handlers by path, for every request. `null` removes a route. */
  routes?: Record<string, Handler | null>
  /** Sees each request for more than one token. Returning `false` leaves it to the usual answer. */
  onMeasured?: Handler
}

/** A real OpenAI-style server on loopback, in this process. A word is a token. */
export async function startEngineServer(options: EngineServerOptions = {}) {
  const requests: Seen[] = []
  const isMeasured = ({ body }: Seen) => (body.max_tokens ?? body.n_predict ?? body.options?.num_predict) > 1
  const server = await serve(options.port ?? 0, async (request: Seen, response: ServerResponse) => {
    requests.push(request)
    if (isMeasured(request) && options.onMeasured && (await options.onMeasured(request, response)) !== false) return
    const route = options.routes?.[request.path]
    if (route === null) response.writeHead(404).end('Not Found')
    else if (!route || (await route(request, response)) === false) await answer(request, response, options)
  })
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    measured: () => requests.filter(isMeasured),
    close: () => new Promise<void>((done) => server.close(() => done()).closeAllConnections()),
  }
}
