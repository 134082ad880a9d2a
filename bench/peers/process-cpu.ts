// CPU time from Linux's /proc. Elsewhere it is unknown.
import { existsSync, readdirSync, readFileSync } from 'node:fs'

const TICK_MS = 10
const READABLE = existsSync('/proc/self/schedstat')

/** Starts counting for a process, its threads and its descendants. The function that it returns reads the count. */
export function countTreeCpu(root: number): () => number | null {
  if (!READABLE) return () => null
  const before = treeTimes(root)
  return () => [...treeTimes(root)].reduce((sum, [key, ms]) => sum + ms - (before.get(key) ?? 0), 0)
}

/** The CPU time of a process's children that have ended, with that of their own descendants. */
export function endedChildrenCpuMs(pid: number): number | null {
  const fields = statFields(pid)
  return fields.length > 0 ? (Number(fields[13]) + Number(fields[14])) * TICK_MS : null
}

/** By thread, since only the scheduler's own count is finer than a tick. */
function treeTimes(root: number): Map<string, number> {
  const processes = numbersIn('/proc').map((pid) => ({ pid, parent: Number(statFields(pid)[1]) }))
  const tree = [root]
  for (const member of tree) tree.push(...processes.filter(({ parent }) => parent === member).map(({ pid }) => pid))
  const times = new Map<string, number>()
  for (const pid of tree) {
    times.set(`children of ${pid}`, endedChildrenCpuMs(pid) ?? 0)
    for (const thread of numbersIn(`/proc/${pid}/task`)) {
      const runNs = Number.parseInt(textOf(`/proc/${pid}/task/${thread}/schedstat`), 10)
      if (runNs) times.set(`thread ${thread}`, runNs / 1e6)
    }
  }
  return times
}

/** The fields after the program's name, which may hold spaces. */
function statFields(pid: number): string[] {
  return /.*\) (.*)/s.exec(textOf(`/proc/${pid}/stat`))?.[1]?.split(' ') ?? []
}

// A process may end between being listed and being read.
function numbersIn(dir: string): number[] {
  try {
    return readdirSync(dir).map(Number).filter(Number.isInteger)
  } catch {
    return []
  }
}

function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8')
  } catch {
    return ''
  }
}
