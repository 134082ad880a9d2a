import { op, table } from 'arquero'

/** The items that share a key, in the order in which they first appear. No group is empty. */
export function groupsOf<T>(items: readonly T[], keyFor: (item: T) => string): [T, ...T[]][] {
  if (items.length === 0) return []
  const grouped = table({ key: items.map(keyFor), item: items })
    .groupby('key')
    .rollup({ items: op.array_agg('item') })
  return grouped.array('items') as [T, ...T[]][]
}
