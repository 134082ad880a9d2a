import type { Engine } from '../model/engine.js'
import { TareError } from '../model/error.js'
import { embedded } from './embedded.js'
import { llamaServer } from './llama-server.js'
import { openai } from './openai.js'

export const ENGINES: Engine[] = [embedded, llamaServer, openai]

export function engineNamed(name: string): Engine {
  const engine = ENGINES.find((candidate) => candidate.name === name)
  if (engine) return engine
  throw new TareError('input', `There is no engine "${name}". Use one of ${ENGINES.map((e) => e.name).join(', ')}.`)
}
