const originMs = Number(process.hrtime.bigint()) / 1e6 - performance.now()

/** The machine's monotonic clock. Threads and processes agree on it, so their stamps can be compared. */
export function nowMs(): number {
  return originMs + performance.now()
}
