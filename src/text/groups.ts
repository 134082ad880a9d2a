/** The items under each key, in the order in which the keys first appear. No group is empty. */
export function groupsOf<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): [Item, ...Item[]][] {
  const groups = new Map<unknown, [Item, ...Item[]]>()
  for (const item of items) {
    const given = keyOf(item)
    const key = given !== null && typeof given === 'object' ? JSON.stringify(given) : given
    const group = groups.get(key)
    if (group) group.push(item)
    else groups.set(key, [item])
  }
  return [...groups.values()]
}

export function distinct<Item>(items: readonly Item[]): Item[] {
  return [...new Set(items)]
}

export function chunksOf<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size))
}

/** Empties the list as it goes through it, so that each item's memory is free once the item has been used. */
export function* drained<Item>(items: Item[]): Generator<Item> {
  items.reverse()
  while (items.length > 0) yield items.pop() as Item
}

/** `a, b and c`. British English leaves out the comma before the last item. */
export function listed(items: readonly string[]): string {
  return new Intl.ListFormat('en-GB').format(items)
}

export function sumOf(values: Iterable<number>): number {
  let sum = 0
  for (const value of values) sum += value
  return sum
}
