import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** A kernel file's text, or `undefined` when it is missing or may not be read. */
export function textAt(...path: string[]): string | undefined {
  try {
    return readFileSync(join(...path), 'utf8').trim()
  } catch {
    return undefined
  }
}

/** Throws when the file holds no number: an empty file is not a zero. */
export function numberAt(...path: string[]): number {
  const value = Number.parseFloat(textAt(...path) ?? '')
  if (!Number.isFinite(value)) throw new Error(`${path.at(-1)?.split('/').at(-1)} holds no number`)
  return value
}

export function holdsNumber(path: string): boolean {
  return Number.isFinite(Number.parseFloat(textAt(path) ?? ''))
}

/** The paths of a folder's entries whose names fit. A missing folder has none. */
export function entriesOf(folder: string, pattern: RegExp): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => pattern.test(name))
      .map((name) => join(folder, name))
  } catch {
    return []
  }
}

/** The number after a label at the start of a line, as in `/proc/meminfo` or the output of `vm_stat`. */
export function labelled(text: string | undefined, label: string): number {
  const found = text?.match(new RegExp(`^\\s*${label}:?\\s+(\\d+)`, 'm'))
  if (!found) throw new Error(`the system does not report "${label}"`)
  return Number(found[1])
}
