import { listedContext } from './openai.js'
import { serverEngine } from './server/engine.js'
import { listenFlags } from './server/process.js'
import type { Description, Server } from './server/spec.js'
import { VLLM_STYLE } from './vllm.js'
import { textOf } from './wire/values.js'

export const sglang = serverEngine({
  ...VLLM_STYLE,
  name: 'sglang',
  start: {
    program: () => 'python3',
    args: ({ arm, model, contextTokens }, place) => [
      ...['-m', 'sglang.launch_server', '--model-path', model.reference ?? '', ...listenFlags(place)],
      ...['--context-length', String(contextTokens), '--enable-cache-report'],
      ...(arm.cache ? [] : ['--disable-radix-cache']),
    ],
  },
  describe,
})

async function describe(server: Server): Promise<Description> {
  const current = await server.api.read('/server_info')
  const info = current.version ? current : await server.api.read('/get_server_info')
  const device = textOf(info.device)
  return {
    ...(await listedContext(server)),
    version: textOf(info.version),
    device: device === null ? null : device === 'cpu' ? 'cpu' : 'gpu',
  }
}
