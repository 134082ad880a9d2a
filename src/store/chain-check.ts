import { createHash, type Hash } from 'node:crypto'
import { type Contents, hashRows, type Link, linkHash } from './chain.js'
import type { Connection } from './database.js'
import { scanRows } from './rows.js'
import { CHAIN } from './schema.js'
import type { Cell, Row, Table } from './table.js'

/** Reads the chain, and says where a link is missing or does not follow from the one before. */
export async function readChain(connection: Connection, start: string): Promise<{ links: Link[]; breaks: string[] }> {
  const links: Link[] = []
  const breaks: string[] = []
  for await (const rows of scanRows(connection, CHAIN)) {
    for (const row of rows) {
      const link = toLink(row)
      const previous = links.at(-1) ?? { link: 0, hash: start }
      if (!link) breaks.push(`Link ${row.at(-1)} of the chain was changed.`)
      else if (link.link !== previous.link + 1) {
        breaks.push(`The chain goes from link ${previous.link} to link ${link.link}: a link was removed or added.`)
      } else if (link.hash !== linkHash(previous.hash, link)) {
        const before = previous.link === 0 ? 'the protocol' : 'the link before it'
        breaks.push(`The hash of ${placeOf(link)} does not follow from its contents and ${before}.`)
      }
      if (link) links.push(link)
    }
  }
  if (links.length === 0) breaks.push('The chain was removed.')
  return { links, breaks }
}

/** Hashes a table's rows link by link, in one pass, and says where they are not what the chain lists. */
export async function checkTable(connection: Connection, table: Table, links: Link[]): Promise<string[]> {
  const { found, inOrder } = await digestTable(connection, table)
  const problems: string[] = []
  for (const link of links) {
    const [, listed = 0, sha256] = link.contents.find(([name]) => name === table.name) ?? []
    const { rows = 0, hash } = found.get(link.link) ?? {}
    const place = `table ${table.name}, in ${placeOf(link)}`
    if (rows < listed) problems.push(`${rowsWere(listed - rows)} removed from ${place}.`)
    else if (rows > listed) problems.push(`${rowsWere(rows - listed)} added to ${place}.`)
    else if (hash?.digest('hex') !== sha256) problems.push(`A row was changed in ${place}.`)
    found.delete(link.link)
  }
  for (const [link, { rows }] of found) {
    problems.push(`${rowsWere(rows)} found in table ${table.name} under link ${link}, which the chain does not have.`)
  }
  return problems.length > 0 || inOrder ? problems : [`The rows of table ${table.name} were put in another order.`]
}

export function placeOf({ link, subject }: Link): string {
  return `link ${link} (${subject})`
}

type Digests = Map<Cell | undefined, { rows: number; hash: Hash }>

async function digestTable(connection: Connection, table: Table): Promise<{ found: Digests; inOrder: boolean }> {
  const found: Digests = new Map()
  let inOrder = true
  let latest = 0
  for await (const batch of scanRows(connection, table)) {
    for (let start = 0, end = 0; start < batch.length; start = end) {
      const link = batch[start]?.at(-1)
      while (end < batch.length && batch[end]?.at(-1) === link) end++
      const { rows, hash } = found.get(link) ?? { rows: 0, hash: createHash('sha256') }
      found.set(link, { rows: rows + end - start, hash: hashRows(hash, batch.slice(start, end)) })
      inOrder &&= Number(link) >= latest
      latest = Number(link)
    }
  }
  return { found, inOrder }
}

function toLink([subject, contents, hash, extra, link]: Row): Link | undefined {
  if (typeof subject !== 'string' || typeof hash !== 'string' || typeof link !== 'number' || extra !== null) return
  try {
    const listed: Contents = JSON.parse(String(contents))
    const exact = listed.every(Array.isArray) && JSON.stringify(listed) === contents
    return exact ? { link, subject, contents: listed, hash } : undefined
  } catch {
    return undefined
  }
}

function rowsWere(count: number): string {
  return count === 1 ? '1 row was' : `${count} rows were`
}
