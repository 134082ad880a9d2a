import { existsSync } from 'node:fs'
import { mkdir, symlink } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { TareError } from '../model/error.js'
import { requireModel } from './server/plan.js'
import type { Place, Plan, Server } from './server/spec.js'

/** The name of a GGUF file in tare's private store. */
export const IMPORTED_TAG = 'tare:latest'

/** Where the Linux installer's service keeps its models. */
const SERVICE_STORE = '/usr/share/ollama/.ollama/models'

export function checkStore(plan: Plan): void {
  const { arm, model } = plan
  requireModel(plan)
  if (arm.url !== undefined && model.path) {
    const remedy = 'Name a tag that the server has, or remove `url`.'
    throw new TareError('input', `tare imports no file into a running Ollama's store. ${remedy}`)
  }
  if (model.path && Object.hasOwn(arm.env, 'OLLAMA_MODELS')) {
    throw new TareError('input', 'A GGUF file is imported into a private store. Remove OLLAMA_MODELS from `env`.')
  }
  if (plan.usual && !model.path && !existsSync(userStore(plan))) {
    const remedy = `Run \`ollama pull ${arm.model}\`, or set OLLAMA_MODELS.`
    throw new TareError('input', `There is no Ollama store at ${userStore(plan)}. ${remedy}`)
  }
}

/** A tag is read from the user's store, which Ollama would otherwise prune as it starts. Its home is private. */
export function storeEnv(plan: Plan, place: Place): Record<string, string> {
  const store = plan.model.path ? privateStore(place) : userStore(plan)
  return { HOME: place.scratchDir, OLLAMA_MODELS: store, OLLAMA_NOPRUNE: '1' }
}

/** Links the file into the private store under its digest, so that no weights are copied. */
export async function importModel({ api, model, place, launch }: Server): Promise<void> {
  if (!model.path || !place) return
  const blobs = join(privateStore(place), 'blobs')
  await mkdir(blobs, { recursive: true })
  await symlink(model.path, join(blobs, `sha256-${model.facts.sha256}`))
  const body = { model: IMPORTED_TAG, files: { 'model.gguf': `sha256:${model.facts.sha256}` }, stream: false }
  await api.demand('import the model into Ollama', '/api/create', { body, timeoutMs: launch.limits.readyS * 1000 })
}

function privateStore(place: Place): string {
  return join(place.scratchDir, 'models')
}

function userStore({ arm, launch }: Plan): string {
  const named = arm.env.OLLAMA_MODELS || process.env.OLLAMA_MODELS
  if (named) return resolve(launch.baseDir, named)
  const own = join(homedir(), '.ollama', 'models')
  return !existsSync(join(own, 'manifests')) && existsSync(SERVICE_STORE) ? SERVICE_STORE : own
}
