import { existsSync } from 'node:fs'
import { isAbsolute, relative, resolve } from 'node:path'
import type { Definitions } from '../../audit/claims-schema.js'
import type { RunHeader } from '../../core/run.js'
import { secretsOf } from '../../protocol/secrets.js'
import { storedFile, storedProtocol } from '../../protocol/stored.js'
import { redactAll } from '../../text/redact.js'

/** A run's arms and workloads, for a file in `folder`. Such a file is meant to be shared, so it holds no secret. */
export function definitionsOf(header: RunHeader, folder: string): Definitions {
  const { arms, workloads } = movedTo(storedFile(header), header.protocolDir, folder)
  return { arms: redactAll(arms, secretsOf(storedProtocol(header), {})), workloads }
}

/** The same arms and workloads for a file in another folder: paths that lead to something are made to lead there still. */
export function movedTo({ arms, workloads }: Definitions, from: string, to: string): Definitions {
  const moved = (path: string): string => {
    if (isAbsolute(path) || !existsSync(resolve(from, path))) return path
    return `./${relative(to, resolve(from, path))}`.replace(/^\.\/(?=\.\.\/)/, '')
  }
  const movedWords = (words?: string[]): string[] | undefined =>
    words?.map((word) => (/[./]/.test(word) ? moved(word) : word))
  const each = <T>(entries: Map<string, T> | undefined, move: (entry: T) => Partial<T>): Map<string, T> | undefined =>
    entries && new Map([...entries].map(([name, entry]) => [name, { ...entry, ...move(entry) }]))
  return {
    arms: each(arms, ({ model, args, command }) => ({
      model: model && moved(model),
      args: movedWords(args),
      command: movedWords(command),
    })),
    workloads: each(workloads, ({ prompt_file, scenario }) => ({
      prompt_file: prompt_file && moved(prompt_file),
      scenario: scenario && moved(scenario),
    })),
  }
}
