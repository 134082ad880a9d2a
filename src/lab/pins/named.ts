import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Coverage } from '../../core/pins.js'
import type { Arm, Protocol } from '../../core/protocol.js'
import { mentionsOf, textsOf } from '../../protocol/paths.js'
import { fullPath, isFolderAt, LOOKS_LIKE_A_PATH } from '../../system/folder.js'
import { groupsOf } from '../../text/groups.js'
import { ggufParts } from '../../weights/gguf-parts.js'

/** A file or a model that a protocol names. `path` is `null` for one that is not on this disk under that name. */
export type NamedFile = { file: string; path: string | null }

/** Each once, however it is spelt. A split model is all of its parts. */
export function namedFiles(protocol: Protocol, baseDir: string): NamedFile[] {
  const found = (file: string): NamedFile => {
    const path = fullPath(baseDir, file)
    return { file, path: isPinnable(path) ? path : null }
  }
  const all = [
    ...textsOf(protocol).map(found),
    ...protocol.arms.flatMap((arm) => {
      if (arm.model === undefined) return []
      return isServedName(arm, arm.model) ? { file: arm.model, path: null } : ggufParts(arm.model).map(found)
    }),
    ...mentionsOf(protocol).flatMap(({ name, certain }) =>
      ggufParts(name)
        .map(found)
        .filter(({ path }) => path !== null || certain),
    ),
  ]
  return groupsOf(all, ({ file }) => fullPath(baseDir, file)).map((same) => same.find(({ path }) => path) ?? same[0])
}

/** A model is also held by its arm's `sha256`, if every arm that names it has one. */
export function coverageOf(protocol: Protocol, baseDir: string): Coverage {
  const { files: pinned = [], arms } = protocol
  const held = arms.filter(({ model }) => arms.every((arm) => arm.model !== model || arm.sha256 !== undefined))
  const covered = [...pinned.map(({ file }) => file), ...held.flatMap(({ model }) => (model ? ggufParts(model) : []))]
  const paths = new Set(covered.map((file) => fullPath(baseDir, file)))
  const unpinned = namedFiles(protocol, baseDir).filter(({ file }) => !paths.has(fullPath(baseDir, file)))
  return { pinned, unpinned: unpinned.map(({ file }) => file) }
}

/** A tag or a served name may happen to be the name of a folder beside the protocol. */
function isServedName({ engine, url }: Arm, model: string): boolean {
  return (engine === 'ollama' || url !== undefined) && !LOOKS_LIKE_A_PATH.test(model) && !model.endsWith('.gguf')
}

/** A plain file, or a model's folder. Any other folder may be one to write in. */
function isPinnable(path: string): boolean {
  const isFolder = isFolderAt(path)
  if (isFolder === undefined) return false
  return isFolder ? existsSync(join(path, 'config.json')) : statSync(path).isFile()
}
