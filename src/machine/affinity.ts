import { textAt } from './sensors/sysfs.js'

/** `list` is in the kernel's form, such as `0-3,8`. */
export type Pinning = { list: string; has(cpu: number): boolean }

/**
 * The processors that `taskset` or a container confines tare to, and with it the engines that it starts.
 * `undefined` when it may use them all, and on systems other than Linux.
 */
export function pinningOf(root: string): Pinning | undefined {
  const list = textAt(root, 'proc/self/status')?.match(/^Cpus_allowed_list:\s*(\S+)/m)?.[1]
  if (!list) return undefined
  const ranges = list.split(',').map((range) => range.split('-').map(Number))
  const has = (cpu: number): boolean => ranges.some(([first = 0, last = first]) => cpu >= first && cpu <= last)
  const online = processorLines(root).map(({ cpu }) => cpu)
  // A container that renumbers its processors may share no number with the list.
  return online.some(has) && !online.every(has) ? { list, has } : undefined
}

export type Ticks = { total: number; busy: number; steal: number }

/** Time since boot on the processors that tare may use. Guest time is counted in the first eight fields already. */
export function usableTicks(root: string): Ticks {
  const pinning = pinningOf(root)
  const sums = { total: 0, busy: 0, steal: 0 }
  for (const { cpu, ticks } of processorLines(root)) {
    if (pinning && !pinning.has(cpu)) continue
    const [user = 0, nice = 0, system = 0, idle = 0, iowait = 0, irq = 0, softirq = 0, steal = 0] = ticks
    const busy = user + nice + system + irq + softirq
    sums.busy += busy
    sums.steal += steal
    sums.total += busy + idle + iowait + steal
  }
  return sums
}

function processorLines(root: string): { cpu: number; ticks: number[] }[] {
  const lines = [...(textAt(root, 'proc/stat') ?? '').matchAll(/^cpu(\d+) ([\d ]+)$/gm)]
  return lines.map(([, cpu, ticks = '']) => ({ cpu: Number(cpu), ticks: ticks.trim().split(/ +/).map(Number) }))
}
