import type { Readable } from 'node:stream'

/** The longest real record, one sample of `powermetrics` on an Ultra chip, is about 65,000 characters. */
const MAX_RECORD_CHARS = 2 ** 20

/** Calls `take` with each whole record of a pipe. Output that never ends a record is dropped, not hoarded. */
export function onRecords(pipe: Readable, separator: string, take: (record: string) => unknown): void {
  let pending = ''
  pipe.setEncoding('utf8').on('data', (text: string) => {
    const records = (pending + text).split(separator)
    pending = records.pop() ?? ''
    if (pending.length > MAX_RECORD_CHARS) pending = ''
    for (const record of records) take(record)
  })
  pipe.resume()
}
