import type { Session } from './command.js'

export function terminalSession(): Session {
  // A reader that has gone (`| head`, a closed terminal) must not end a run that still has engines to stop.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})
  return {
    note: (line) => process.stderr.write(`${line}\n`),
    color: process.stdout.isTTY === true && process.stdout.hasColors(),
    catchInterrupts: () => {
      const controller = new AbortController()
      for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => controller.abort())
      return controller.signal
    },
  }
}
