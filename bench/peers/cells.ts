/** How the truth server paces a reply. It is picked by the output length, which every tool can set. */
export type Cell = { tokens: number; tps: number; perChunk: number }

/** Each is longer than a warm-up, so that the server cannot take one for the other. */
export const CELLS: Cell[] = [
  { tokens: 33, tps: 20, perChunk: 1 },
  { tokens: 36, tps: 20, perChunk: 4 },
  { tokens: 201, tps: 200, perChunk: 1 },
  { tokens: 204, tps: 200, perChunk: 4 },
  { tokens: 1001, tps: 1000, perChunk: 1 },
  { tokens: 1004, tps: 1000, perChunk: 4 },
]

export const WARMUP_TOKENS = 32
export const PROMPT_TOKENS = 64

export function cellFor(tokens: number): Cell {
  return CELLS.find((cell) => cell.tokens === tokens) ?? { tokens, tps: 1000, perChunk: 1 }
}

/** What the server really did in one reply. */
export type Truth = Cell & {
  /** From the request's last byte to the first token's write. */
  ttftMs: number
  /** From the first token's write to the last one's. */
  spanMs: number
  /** From the end of the last measured reply to this request. `null` for the first. */
  pauseMs: number | null
  /** Used by the client and all its descendants between its request and the end of the reply. */
  clientCpuMs: number | null
}
