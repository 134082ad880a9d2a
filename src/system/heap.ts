// V8 lets the heap grow to several times what is in use before it collects. With much in memory that is hundreds of
// megabytes of garbage, so these trade some speed for room.
import { setFlagsFromString } from 'node:v8'

const LARGE_CHARS = 30_000_000
const LARGE_TABLE_CHARS = 5_000_000

/** For the rest of the process. */
export function makeRoomFor(text: string): void {
  if (text.length > LARGE_CHARS) growBy(5)
}

/** A table's rows stay in use while they are analysed, so collecting as often would take too long. */
export function makeRoomForTable(text: string): void {
  if (text.length > LARGE_TABLE_CHARS) growBy(40)
}

/** Only while `work` lasts, since trials may be timed after it. */
export function withLittleGarbage<T>(work: () => Promise<T>): Promise<T> {
  growBy(100)
  return work().finally(() => growBy(0))
}

/** At 0, V8 decides. */
function growBy(percent: number): void {
  setFlagsFromString(`--heap-growing-percent=${percent}`)
}
