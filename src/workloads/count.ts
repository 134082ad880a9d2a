/** A lower bound on the tokens in a text: no usual tokenizer joins two words. */
export function countWords(text: string): number {
  return countMatches(text, /\S+/g)
}

/** About what a usual tokenizer gives: a token for a short word, a digit, a mark, a line or a foreign letter. */
export function estimateTokens(text: string): number {
  return countMatches(text, /[A-Za-z]{1,9}|\n+| {2,16}|[^\sA-Za-z]/gu)
}

/** How far a real count may lie above the estimate. */
export const ESTIMATE_ALLOWANCE = 1.5

function countMatches(text: string, pattern: RegExp): number {
  let count = 0
  while (pattern.test(text)) count++
  return count
}
