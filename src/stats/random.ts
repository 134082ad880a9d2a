/** A seeded source of numbers in [0, 1). Stored schedules depend on its sequence, so it never changes. */
export type Random = () => number

/** Each list of keys, such as a seed and a block number, gives its own stream (FNV-1a into SplitMix32). */
export function seededRandom(...keys: (number | string)[]): Random {
  let state = 0x811c9dc5
  for (const letter of JSON.stringify(keys)) state = Math.imul(state ^ (letter.codePointAt(0) ?? 0), 0x01000193)
  return () => {
    state = (state + 0x9e3779b9) | 0
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad)
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97)
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32
  }
}

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  const left = [...items]
  return items.flatMap(() => left.splice(Math.floor(random() * left.length), 1))
}

/** A standard normal draw (Box-Muller). */
export function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
}
