import { checked, loadCublas, openGpu } from './cuda.js'
import type { Kernel } from './kernel.js'

const HALF = 2
const SUM_IN_FLOAT = 68
const DEFAULT_ALGORITHM = -1
/** Operands repeat a pool of random values. Its length is prime, so that no two rows are alike. */
const POOL_LENGTH = 1_000_003
/** Products are queued for about this long, so that the GPU does not wait for the host between them. */
const BATCH_MS = 20
/** The operands stay on the card beside the engine: 96 MiB on a small card, and 384 MiB on a large one. */
const LARGE_CARD_BYTES = 30 * 2 ** 30

export async function openKernel(): Promise<Kernel> {
  const gpu = await openGpu()
  const cublas = await loadCublas()
  const handle = [null]
  checked(cublas, 'cublasCreate_v2(_Out_ void **)')(handle)
  const gemm = checked(
    cublas,
    'cublasGemmEx(void *, int, int, int, int, int, void *, uint64_t, int, int, uint64_t, int, int, void *, uint64_t, int, int, int, int)',
  )
  const size = gpu.totalBytes > LARGE_CARD_BYTES ? 8192 : 4096
  const operand = (): { address: bigint; entry(row: number, column: number): number } => {
    const pool = Uint16Array.from({ length: POOL_LENGTH }, () => toHalf(normal()))
    const address = gpu.allocate(2 * size * size)
    for (let at = 0; at < size * size; at += POOL_LENGTH) {
      gpu.upload(address + BigInt(2 * at), pool.subarray(0, size * size - at))
    }
    // cuBLAS stores a matrix column by column.
    return { address, entry: (row, column) => fromHalf(pool[(column * size + row) % POOL_LENGTH] ?? 0) }
  }
  const [a, b, c] = [operand(), operand(), gpu.allocate(2 * size * size)]
  const [one, zero] = [Float32Array.of(1), Float32Array.of(0)]
  const shape = [handle[0], 0, 0, size, size, size]
  const operands = [one, a.address, HALF, size, b.address, HALF, size, zero, c, HALF, size]
  let batch = 1
  return {
    setting: `f16 n=${size}`,
    rows: size,
    depth: size,
    columns: size,
    tolerance: 1e-2,
    a: a.entry,
    b: b.entry,
    c: (row, column) => fromHalf(gpu.download(c + BigInt(2 * (column * size + row)))),
    poison: () => gpu.fill(c, 0xff, 2 * size * size),
    multiply: () => {
      const [count, startMs] = [batch, performance.now()]
      for (let product = 0; product < count; product++) gemm(...shape, ...operands, SUM_IN_FLOAT, DEFAULT_ALGORITHM)
      gpu.finish()
      batch = Math.ceil((count * BATCH_MS) / (performance.now() - startMs))
      return count
    },
  }
}

/** Box and Muller's method. Weights and activations are roughly normal, and the power drawn depends on the data. */
function normal(): number {
  return Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random())
}

/** IEEE half precision, cut rather than rounded, for values below 65,504. The smallest become 0. */
export function toHalf(value: number): number {
  const exponent = Math.floor(Math.log2(Math.abs(value)))
  if (exponent < -14) return 0
  const fraction = Math.floor((Math.abs(value) / 2 ** exponent - 1) * 1024)
  return (value < 0 ? 0x8000 : 0) | ((exponent + 15) << 10) | fraction
}

export function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits & 0x8000 ? -1 : 1, (bits >> 10) & 0x1f, (bits & 0x3ff) / 1024]
  if (exponent === 0x1f) return Number.NaN
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15))
}
