import { existsSync, readFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { packageFile } from '../../system/package-files.js'
import { findProgram } from '../../system/program.js'
import { visibleGpu } from '../sensors/nvidia.js'
import { textAt } from '../sensors/sysfs.js'
import type { Backend } from './probe.js'

/** Best first, for each device. */
export const BACKENDS: Backend[] = [
  {
    name: 'mlx',
    remedy: 'python3 -m pip install mlx (or set TARE_PYTHON to a Python that has it)',
    launch: (device) => {
      const onMac = process.platform === 'darwin' && process.arch === 'arm64'
      const wanted = process.env.TARE_GEMM === 'mlx' || (onMac && device === 'gpu')
      return wanted ? { command: [mlxPython(), packageFile('probes/mlx_gemm.py'), device] } : undefined
    },
  },
  {
    name: 'cublas',
    remedy: 'python3 -m pip install nvidia-cublas-cu12, or add the folder of libcublas.so to LD_LIBRARY_PATH',
    launch: (device) =>
      device === 'gpu' && visibleGpu() && (findProgram('nvidia-smi') || existsSync('/dev/nvidiactl'))
        ? // In this order CUDA numbers the cards as NVML does.
          { command: host('cublas'), env: { CUDA_DEVICE_ORDER: 'PCI_BUS_ID' } }
        : undefined,
  },
  {
    name: 'blas',
    remedy: 'sudo apt-get install libopenblas0 (on Fedora: sudo dnf install openblas-threads)',
    launch: (device) => (device === 'cpu' ? { command: host('blas'), env: blasEnvironment() } : undefined),
  },
  {
    name: 'wasm',
    remedy: 'Use a Node.js with WebAssembly SIMD.',
    launch: (device) => (device === 'cpu' ? { command: host('wasm', wasmFlags()) } : undefined),
  },
]

function host(kernel: string, flags: string[] = []): string[] {
  return [process.execPath, ...flags, packageFile('dist/machine/probes/host.js'), kernel, String(usableCores())]
}

/** Without the first flag, the code starts unoptimised and speeds up during the first checks. */
function wasmFlags(): string[] {
  // Later versions have relaxed SIMD without asking.
  return ['--no-liftoff', ...(process.versions.node.startsWith('20.') ? ['--experimental-wasm-relaxed-simd'] : [])]
}

/** Left to themselves, BLAS threads spin for up to 200 ms after a product, which would be into the trial. */
function blasEnvironment(): Record<string, string> {
  const threads = String(usableCores())
  return {
    OPENBLAS_NUM_THREADS: threads,
    MKL_NUM_THREADS: threads,
    OMP_NUM_THREADS: threads,
    OPENBLAS_THREAD_TIMEOUT: '20',
    OMP_WAIT_POLICY: 'passive',
    KMP_BLOCKTIME: '0',
  }
}

/** The cores that this process may use: its affinity, or its container's quota if that is less. */
function usableCores(): number {
  const [quota, period] = (textAt('/sys/fs/cgroup/cpu.max') ?? '').split(' ').map(Number)
  return Math.min(availableParallelism(), quota && period ? Math.ceil(quota / period) : Number.POSITIVE_INFINITY)
}

/** The Python that mlx-lm was installed with has MLX, whichever Python comes first on `PATH`. */
function mlxPython(): string {
  if (process.env.TARE_PYTHON) return process.env.TARE_PYTHON
  const server = findProgram('mlx_lm.server')
  const interpreter = server && readFileSync(server, 'latin1').match(/^#!(\/\S*python[\d.]*)\s/)?.[1]
  return (interpreter && findProgram(interpreter)) || 'python3'
}
