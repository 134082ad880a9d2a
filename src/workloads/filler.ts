import type { Random } from '../stats/random.js'
import { ACTIONS, JOINS, PEOPLE, PLACES, POSITIONS, QUALITIES, THINGS, TIMES } from './words.js'

/** A full stop stands apart, so that it is one word as it is one token. */
export const FULL_STOP = '.'

const CLAUSES = [
  [['the'], QUALITIES, PEOPLE, ACTIONS, ['the'], THINGS, POSITIONS, ['the'], PLACES],
  [['the'], PEOPLE, ACTIONS, ['their', 'another', 'every'], QUALITIES, THINGS],
  [['one', 'that', 'their'], PEOPLE, ['from'], ['the'], PLACES, ACTIONS, ['this', 'that'], QUALITIES, THINGS],
]

export function pick<T>(items: readonly T[], random: Random): T {
  return items[Math.floor(random() * items.length)] as T
}

/** Whole sentences of at least so many words. Real grammar keeps a model's routing and drafting near their usual. */
export function fillerWords(atLeast: number, random: Random): string[] {
  const words: string[] = []
  while (words.length < atLeast) {
    const slots = [TIMES, ...pick(CLAUSES, random), JOINS, ...pick(CLAUSES, random)]
    for (const slot of slots) words.push(pick(slot, random))
    words.push(FULL_STOP)
  }
  return words
}

/** The last `count` words, each after a space: a text is shortened at its start, so that its ending stays. */
export function lastWords(words: string[], count: number): string {
  return count > 0 ? ` ${words.slice(-count).join(' ')}` : ''
}
