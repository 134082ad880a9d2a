// Both ends of the WebAssembly GEMM: the process that shares out the rows, and the threads that compute them.
import { once } from 'node:events'
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads'
import { fillRandom, type Kernel } from './kernel.js'
import { TILE, tileModule } from './wasm-module.js'

type Memory = { buffer: SharedArrayBuffer }
type Share = { memory: Memory; pages: number; fused: boolean; rows: number; firstRow: number }
type Tile = (a: number, b: number, c: number, bEnd: number) => void

/** The part of the global that is used here: Node's own types leave it out. */
declare const WebAssembly: {
  Memory: new (limits: { initial: number; maximum: number; shared: true }) => Memory
  validate(bytes: Uint8Array): boolean
  instantiate(bytes: Uint8Array, imports: object): Promise<{ instance: { exports: { tile: Tile } } }>
}

/** A thread's rows of A fit in the second-level cache, and eight columns of B in the first. */
const ROWS_PER_THREAD = 128
const DEPTH = 512
const COLUMNS = 2048
const PAGE_BYTES = 65_536

// Where each entry lies, in floats: B, then A, then C, each in the order in which the tiles are read.
const atB = (step: number, column: number): number => inPanels(column, step, TILE.columns, DEPTH)
const atA = (row: number, step: number): number => DEPTH * COLUMNS + inPanels(row, step, TILE.rows, DEPTH)
const atC = (rows: number, row: number, column: number): number =>
  DEPTH * (COLUMNS + rows) + inPanels(column, row, TILE.columns, rows)

export async function openKernel(threads: number): Promise<Kernel> {
  const rows = ROWS_PER_THREAD * threads
  const pages = Math.ceil((4 * (atC(rows, rows - 1, COLUMNS - 1) + 1)) / PAGE_BYTES)
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true })
  const floats = fillRandom(new Float32Array(memory.buffer))
  const fused = WebAssembly.validate(tileModule(pages, true))
  const workers = Array.from({ length: threads }, (_, thread) => {
    const share: Share = { memory, pages, fused, rows, firstRow: thread * ROWS_PER_THREAD }
    return new Worker(new URL(import.meta.url), { workerData: share, execArgv: [] })
  })
  const at = (index: number): number => floats[index] ?? Number.NaN
  return {
    setting: `f32 ${rows}x${DEPTH}x${COLUMNS} threads=${threads}${fused ? ' fma' : ''}`,
    rows,
    depth: DEPTH,
    columns: COLUMNS,
    tolerance: 1e-3,
    a: (row, step) => at(atA(row, step)),
    b: (step, column) => at(atB(step, column)),
    c: (row, column) => at(atC(rows, row, column)),
    poison: () => floats.fill(Number.NaN, atC(rows, 0, 0)),
    // Each product waits for its slowest thread, as an engine's does, so one busy core shows in full.
    multiply: async () => {
      for (const worker of workers) worker.postMessage(null)
      await Promise.all(workers.map((worker) => once(worker, 'message')))
      return 1
    },
  }
}

/** In a matrix that is stored as panels `width` wide and `length` long. */
function inPanels(across: number, along: number, width: number, length: number): number {
  return (across - (across % width)) * length + along * width + (across % width)
}

async function serve({ memory, pages, fused, rows, firstRow }: Share): Promise<void> {
  const { tile } = (await WebAssembly.instantiate(tileModule(pages, fused), { env: { memory } })).instance.exports
  parentPort?.on('message', () => {
    for (let column = 0; column < COLUMNS; column += TILE.columns) {
      const [b, bEnd] = [4 * atB(0, column), 4 * atB(0, column + TILE.columns)]
      for (let row = firstRow; row < firstRow + ROWS_PER_THREAD; row += TILE.rows) {
        tile(4 * atA(row, 0), b, 4 * atC(rows, row, column), bEnd)
      }
    }
    parentPort?.postMessage(null)
  })
}

if (!isMainThread) await serve(workerData as Share)
