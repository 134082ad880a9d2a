import type { Api } from './api.js'
import { publicName } from './model.js'
import type { Residency, Server } from './spec.js'

/** A model on a server that loads on demand. */
export type Tenancy = {
  /** The model was not in memory before, so tare's first request includes loading it. */
  loadedByTare: boolean
  /** Unloads the model if tare caused it to load, and lists what stays in memory. `api` outlives an interrupt. */
  release(api: Api): Promise<string[]>
}

export async function beginTenancy(residency: Residency, server: Server): Promise<Tenancy> {
  const before = await residency.list(server.api)
  // A server that does not say what it holds may have held the model, which is then not tare's to unload.
  const loadedByTare = before !== undefined && server.servedName !== undefined && !before.includes(server.servedName)
  return {
    loadedByTare,
    async release(api) {
      if (loadedByTare) await residency.unload({ ...server, api })
      const after = (await residency.list(api)) ?? [server.servedName ?? 'its model']
      return after.map(publicName)
    },
  }
}
