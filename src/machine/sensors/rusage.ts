import { loadLibrary } from '../native.js'
import { type LiveSensor, polled, type Sensor } from './sensor.js'

const INFO_V4 = 4
const INFO_BYTES = 296

/** The footprint counts Metal buffers and leaves out mapped weights; the resident size does the opposite. */
const SIZES = [
  { basis: 'process-tree', offset: 64 },
  { basis: 'process-footprint', offset: 72 },
]

/** The memory of the engine's processes on macOS. */
export const rusage: Sensor = {
  name: 'rusage',
  async open() {
    const loaded = process.platform === 'darwin' ? await loadLibrary(['/usr/lib/libSystem.B.dylib']) : undefined
    const call = loaded?.library.func('int proc_pid_rusage(int, int, void *)')
    return call && treeMemory((pid, info) => call(pid, INFO_V4, info) === 0)
  },
}

/** `fill` writes a process's `rusage_info_v4` into the buffer, and says whether the process is there. */
export function treeMemory(fill: (pid: number, info: Buffer) => boolean): LiveSensor {
  return polled({
    memory_bytes: ({ engine }) => {
      const infos = engine.flatMap((pid) => [Buffer.alloc(INFO_BYTES)].filter((info) => fill(pid, info)))
      if (infos.length === 0) return undefined
      return SIZES.map(({ basis, offset }) => ({
        basis,
        value: infos.reduce((sum, info) => sum + Number(info.readBigUInt64LE(offset)), 0),
      }))
    },
  })
}
