const MOST_BLOCKS_NAMED = 8

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}

export function percent(share: number): string {
  return `${Number((100 * share).toPrecision(3))}%`
}

/** "Block 3 was left out", or "Blocks 3, 5 and 7 were left out". */
export function leftOut(blocks: readonly number[]): string {
  if (blocks.length === 1) return `Block ${blocks[0]} was left out`
  const named = blocks.slice(0, MOST_BLOCKS_NAMED).map(String)
  if (blocks.length > named.length) named.push(`${blocks.length - named.length} more`)
  return `Blocks ${named.slice(0, -1).join(', ')} and ${named.at(-1)} were left out`
}
