import { readdir } from 'node:fs/promises'

/** What a folder holds, without hidden files. One that cannot be read holds nothing. */
export async function namesIn(dir: string): Promise<string[]> {
  return (await readdir(dir).catch(() => [])).filter((name) => !name.startsWith('.')).sort()
}
