import { join } from 'node:path'
import { polled, type Sensor } from './sensor.js'
import { entriesOf, holdsNumber, numberAt, textAt } from './sysfs.js'

export const rapl: Sensor = {
  name: 'rapl',
  async open({ root, device }) {
    if (device === 'gpu' || !textAt(root, 'proc/stat')) return undefined
    // Packages only: a package's child zones, and the platform's zone, overlap it.
    const packages = entriesOf(join(root, 'sys/class/powercap'), /^intel-rapl:\d+$/).filter((zone) =>
      textAt(zone, 'name')?.startsWith('package'),
    )
    if (packages.length === 0) return { absent: 'the kernel shows no CPU energy counter' }
    if (!packages.every((zone) => holdsNumber(join(zone, 'energy_uj')))) {
      return {
        absent: 'only root may read the CPU energy counter',
        remedy: 'sudo chmod a+r /sys/class/powercap/intel-rapl:*/energy_uj',
      }
    }
    const counters = packages.map(unwrapped)
    return polled({
      energy_j: () => ({ value: counters.reduce((sum, read) => sum + read(), 0) / 1e6, basis: 'cpu package' }),
    })
  },
}

/** Microjoules since the sensor was opened. The kernel's counter wraps, after some minutes at full load. */
function unwrapped(zone: string): () => number {
  let last = numberAt(zone, 'energy_uj')
  let total = 0
  return () => {
    const now = numberAt(zone, 'energy_uj')
    total += now >= last ? now - last : now - last + numberAt(zone, 'max_energy_range_uj')
    last = now
    return total
  }
}
