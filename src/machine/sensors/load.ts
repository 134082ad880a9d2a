import { cpus } from 'node:os'
import { cpuMsOf } from '../processes.js'
import { type Level, type Processes, polled, type Sensor, sinceLast } from './sensor.js'

type Times = { totalMs: number; busyMs: number; ownMs: number }

/** All processor time, less that of tare and of the engine's process tree. */
export const load: Sensor = {
  name: 'load',
  open: async () => polled({ other_load: sinceLast(times, otherShare) }),
}

async function times({ tare, engine }: Processes): Promise<Times> {
  const sums = { totalMs: 0, busyMs: 0, ownMs: await cpuMsOf([...new Set([...tare, ...engine])]) }
  for (const { times } of cpus()) {
    const busyMs = times.user + times.nice + times.sys + times.irq
    sums.busyMs += busyMs
    sums.totalMs += busyMs + times.idle
  }
  return sums
}

function otherShare(before: Times, after: Times): Level {
  const totalMs = after.totalMs - before.totalMs
  if (totalMs <= 0) return { unavailable: 'the system does not count processor time' }
  const otherMs = after.busyMs - before.busyMs - Math.max(0, after.ownMs - before.ownMs)
  return { value: Math.min(1, Math.max(0, otherMs / totalMs)) }
}
