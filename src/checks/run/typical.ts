import { median } from '../../stats/summary.js'

/** The median of the values that are known. */
export function typical(values: (number | null | undefined)[]): number | null {
  const known = values.filter((value) => typeof value === 'number')
  return known.length > 0 ? median(known) : null
}

/** How far the greater of two positive figures lies above the lesser, as a share of it. */
export function apart(a: number, b: number): number {
  return Math.max(a, b) / Math.min(a, b) - 1
}

export function shareOf<T>(items: T[], holds: (item: T) => boolean): number {
  return items.length > 0 ? items.filter(holds).length / items.length : 0
}
