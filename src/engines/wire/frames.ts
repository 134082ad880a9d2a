import { StringDecoder } from 'node:string_decoder'
import { createParser } from 'eventsource-parser'

/** The largest single event. llama-server's last event may echo a prompt of 262,144 tokens, about 1 MiB. */
export const MAX_EVENT_CHARS = 16 * 2 ** 20

export type FrameHandlers = {
  /** A server-sent event's data, or one line of JSON (`bare`). */
  data(text: string, bare: boolean): void
  error(text: string): void
  comment(text: string): void
  oversize(): void
}

export type Framer = { feed(bytes: Buffer): void; end(): void }

type TextFramer = { feed(text: string): void; end(): void }

/** Cuts a body into events. The body tells server-sent events from JSON lines, since `Content-Type` is often wrong. */
export function createFramer(handlers: FrameHandlers): Framer {
  const decoder = new StringDecoder('utf8')
  let framer: TextFramer | undefined
  return {
    feed(bytes) {
      let text = decoder.write(bytes)
      if (!framer) {
        text = text.trimStart()
        if (text === '') return
        framer = text.startsWith('{') ? jsonLines(handlers) : serverSentEvents(handlers)
      }
      framer.feed(text)
    },
    end: () => framer?.end(),
  }
}

function serverSentEvents(handlers: FrameHandlers): TextFramer {
  const parser = createParser({
    maxBufferSize: MAX_EVENT_CHARS,
    onComment: handlers.comment,
    onEvent({ event, data }) {
      if (data.length > MAX_EVENT_CHARS) handlers.oversize()
      else if (event === 'error') handlers.error(data)
      else if (event !== 'ping') handlers.data(data, false)
    },
    onError({ type, field, value = '', line = '' }) {
      if (type === 'max-buffer-size-exceeded') handlers.oversize()
      else if (field === 'error') handlers.error(value)
      // A server that fails in mid-stream may write its usual JSON error, without `data:`.
      else if (line.startsWith('{')) handlers.data(line, true)
    },
  })
  return { feed: parser.feed, end: () => parser.feed('\n\n') }
}

function jsonLines(handlers: FrameHandlers): TextFramer {
  let pending = ''
  /** An indented document is one value over many lines. */
  let indented = false
  const emit = (): void => {
    if (pending.length > MAX_EVENT_CHARS) handlers.oversize()
    else handlers.data(pending, true)
    pending = ''
  }
  return {
    feed(text) {
      let from = 0
      for (let to = text.indexOf('\n'); to !== -1 && !indented; to = text.indexOf('\n', from)) {
        pending += text.slice(from, to)
        from = to + 1
        indented = pending === '{' || pending === '{\r'
        if (!indented) emit()
      }
      pending += text.slice(from)
      if (pending.length > MAX_EVENT_CHARS) emit()
    },
    end: emit,
  }
}
