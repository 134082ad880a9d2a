import type { Needle } from './needle.js'

/** A code, with the separator that a model may put into a long number. */
const CODE = /(?<!\d)\d{3}[,.\u00a0\u202f ]?\d{3}(?!\d)/g
/** What one fact takes to state, at the very least: its six digits and a separator. */
const TOKENS_PER_ANSWER = 8
/** A reply that ends this soon after a code was still giving them. */
const LISTING_CHARACTERS = 50

/** A fact counts wherever it appears, reasoning included: either way the engine kept that part of the context. */
export function scoreNeedles(needles: Needle[], text: string): { depth: number; found: boolean }[] {
  const given = new Set(text.match(CODE)?.map((code) => code.replace(/\D/g, '')))
  return needles.map(({ depth, answer }) => ({ depth, found: given.has(answer) }))
}

/** Whether a reply that reached its token limit had no chance to give every fact. */
export function endedBeforeAnswering(needles: Needle[], answer: string, maxTokens: number): boolean {
  if (answer.trim() === '' || maxTokens < needles.length * TOKENS_PER_ANSWER) return true
  const codes = [...answer.matchAll(CODE)]
  return codes.length < needles.length && answer.length - (codes.at(-1)?.index ?? 0) < LISTING_CHARACTERS
}
