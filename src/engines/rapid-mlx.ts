import { homedir } from 'node:os'
import { join } from 'node:path'
import { OPENAI_STYLE } from './openai.js'
import { serverEngine } from './server/engine.js'
import { listenFlags } from './server/process.js'
import { programVersion } from './server/version.js'

const PROGRAM = 'rapid-mlx'

export const rapidMlx = serverEngine({
  ...OPENAI_STYLE,
  name: 'rapid-mlx',
  model: 'folder-or-name',
  start: {
    program: () => PROGRAM,
    args: ({ arm, model, launch }, place) => [
      ...['serve', model.reference ?? '', ...listenFlags(place)],
      // PFlash drops most of a long prompt, and still reports the full count.
      ...['--pflash', 'off'],
      // Its own limit of half an hour would end a long prefill.
      ...['--timeout', String(Math.ceil(2 * launch.limits.firstTokenS))],
      ...(arm.cache ? [] : ['--disable-prefix-cache']),
    ],
    // It saves its prefix cache under the home folder. The models stay where they are.
    env: (_plan, place) => ({
      HOME: place.scratchDir,
      HF_HOME: process.env.HF_HOME || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'huggingface'),
      RAPID_MLX_TELEMETRY: '0',
      RAPID_MLX_DISABLE_VERSION_CHECK: '1',
    }),
  },
  controls: { cache: 'launch' },
  describe: async (server) => ({
    version: await programVersion(server, PROGRAM),
    settings: { prompt_compression: server.usual && !server.arm.args.join(' ').includes('--pflash') ? false : null },
  }),
})
