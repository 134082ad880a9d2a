// The process between tare and each service. Its channel to tare closes however tare ends; it then ends the
// service's process group. It loads no library, so that it starts at once and stays small.
import { spawn } from 'node:child_process'
import { rmSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { nowMs } from './clock.js'

export type GuardReport =
  { pid: number; startedAtMs: number } | { code: number | null; signal: string | null } | { error: string }

const GRACE_MS = 3000
const [scratchDir = '', program = '', ...args] = process.argv.slice(2)

let ending = false
const startedAtMs = nowMs()
const child = spawn(program, args, { stdio: 'inherit', detached: true })
const exited = new Promise<void>((done) => {
  child.once('exit', (code, signal) => tell({ code, signal }).then(done))
  child.once('error', (error: NodeJS.ErrnoException) => tell({ error: error.code ?? error.message }).then(done))
})

for (const event of ['disconnect', 'SIGTERM', 'SIGINT', 'SIGHUP']) process.on(event, end)
void exited.then(end)
if (child.pid !== undefined) void tell({ pid: child.pid, startedAtMs })
if (!process.connected) void end()

async function end(): Promise<void> {
  if (ending) return
  ending = true
  signalGroup('SIGTERM')
  await Promise.race([exited, sleep(GRACE_MS)])
  signalGroup('SIGKILL')
  await exited
  if (scratchDir) rmSync(scratchDir, { recursive: true, force: true, maxRetries: 3 })
  process.exit(0)
}

function signalGroup(signal: NodeJS.Signals): void {
  try {
    if (child.pid !== undefined) process.kill(-child.pid, signal)
  } catch {
    // The whole group has ended already.
  }
}

function tell(report: GuardReport): Promise<void> {
  return new Promise((done) => (process.connected ? process.send?.(report, () => done()) : done()))
}
