import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

/** A file that ships with tare, such as `scenarios/ops-agent.yaml` or `dist/system/guard.js`. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url))
}

export function tareVersion(): string {
  return (JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as { version: string }).version
}
