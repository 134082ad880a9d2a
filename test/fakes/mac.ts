import { fileURLToPath } from 'node:url'
import { standIns } from './machine.js'

/** A busy GPU, in the shape of macmon 0.8. */
export const MACMON_LINE = {
  temp: { cpu_temp_avg: 61.5, gpu_temp_avg: 72.25 },
  memory: { ram_total: 2 ** 36, ram_usage: 40 * 2 ** 30 },
  fans: [{ rpm: 3100 }, { rpm: 2900 }],
  gpu_freq_mhz: 1372,
  gpu_active_ratio: 0.98,
  pcpu_freq_mhz: 3200,
  pcpu_active_ratio: 0.4,
  all_power: 88.5,
}

export const STOCK_COMMANDS = {
  pmset: `if [ "$2" = batt ]; then echo "Now drawing from 'AC Power'"; else echo ' lowpowermode         0'; fi`,
  notifyutil: 'echo "$2 0"',
  vm_stat: `printf 'Mach Virtual Memory Statistics: (page size of 16384 bytes)\\nSwapins:  7.\\nSwapouts:  9.\\n'`,
  caffeinate: 'exec cat',
  sudo: 'shift; exec "$@"',
  // Speaks for probes/mlx_gemm.py, and takes about as long.
  'python-with-mlx': `echo '{"setting": "f16 n=4096"}'; while read -r span; do sleep 0.5; echo '{"gflops": 21000}'; done`,
}

/** The environment in which tare takes its macOS branches, and finds these programs beside the stock ones. */
export function macEnvironment(programs: Record<string, string>) {
  const { PATH } = standIns({ ...STOCK_COMMANDS, ...programs })
  const preload = fileURLToPath(new URL('./as-mac.cjs', import.meta.url))
  return { PATH, TARE_PYTHON: 'python-with-mlx', NODE_OPTIONS: `--require ${JSON.stringify(preload)}` }
}
