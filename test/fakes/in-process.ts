import { join } from 'node:path'
import { vi } from 'vitest'
import { COMMANDS } from '../../src/cli/commands/index.js'
import { dispatch } from '../../src/cli/dispatch.js'

/** As `tare` in cli.ts, without the cost of a new process. One call at a time. */
export async function tareHere(cwd: string, ...args: string[]) {
  const said = { stdout: '', stderr: '' }
  const spies = (['stdout', 'stderr'] as const).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => {
      said[name] += text
      return true
    }),
  )
  // The command's signal and error handlers would outlive it.
  for (const emitter of [process, process.stdout, process.stderr]) {
    const on = emitter.on.bind(emitter)
    const skip = /^(SIGINT|SIGTERM|SIGHUP|error)$/
    spies.push(
      vi.spyOn(emitter, 'on').mockImplementation((event, run) => (skip.test(event) ? emitter : on(event, run))),
    )
  }
  const before = process.cwd()
  vi.stubEnv('TARE_HOME', join(cwd, 'home'))
  process.chdir(cwd)
  try {
    const exitCode = await dispatch(COMMANDS, args)
    return { exitCode, ...said }
  } finally {
    process.chdir(before)
    for (const spy of spies) spy.mockRestore()
  }
}
