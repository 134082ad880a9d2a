// What the words of a heading or a cell say about the chip that a result ran on.
import { distinct } from '../text/groups.js'
import { chipNamed } from './chips.js'

/** People leave out the maker and the series: `5090`, `M4`. */
const MODEL_NUMBER = /(?<![a-z\d])(M\d|[AH]\d00)\b|(?<![\d.])(\d0[5-9]0|7900)(?!\d)/gi
/** Words that may stand beside a chip's name without changing what it says. */
const BESIDE_A_NAME =
  /\b(apple|nvidia|geforce|amd|radeon|mac(book)?|air|mini|studio|[cg]pu|metal|cuda|vulkan|results?|on|with|an?|the|my|\d+ ?gb|\d+.cores?)\b/gi

export function mentionsChip(text: string): boolean {
  return text.search(MODEL_NUMBER) >= 0 || /\bRTX\b/i.test(text)
}

/** `M2 Max against RTX 4090` does not say which table is whose. */
export function onlyChipIn(text: string): string | null {
  if (distinct(text.toLowerCase().match(MODEL_NUMBER) ?? []).length > 1) return null
  const parts = text.split(/[,&/]| (?:vs\.?|versus|against|and|or|to|than) /i)
  const [chip = null, other] = distinct(parts.flatMap((part) => chipNamed(part)?.name ?? []))
  return other || /\d ?[x×]|[x×] ?\d\b|\bdual\b/i.test(text.replace(/RTX/gi, '')) ? null : chip
}

/** `Apple M2 Max, 64 GB` names its chip and no more. `Faster than my M2 Max` would need reading. */
export function isJustChip(text: string, chip: string): boolean {
  const lettersOf = (words: string): string => words.toLowerCase().replace(/[^\p{L}\d]/gu, '')
  return lettersOf(text.replace(/macbook pro/i, '').replace(BESIDE_A_NAME, '')) === lettersOf(chip)
}
