// A WebAssembly SIMD matrix product, assembled here so that no binary and no compiler has to ship.

/** The block of C that stays in registers: eight vectors of four floats. */
export const TILE = { rows: 4, columns: 8 }

const [I32, V128] = [0x7f, 0x7b]
const [PARAM_A, PARAM_B, PARAM_C, PARAM_B_END, LEFT, RIGHT, FACTOR, FIRST_SUM] = [0, 1, 2, 3, 4, 5, 6, 7]
const SUMS = (TILE.rows * TILE.columns) / 4

const get = (local: number): number[] => [0x20, local]
const set = (local: number): number[] => [0x21, local]
const simd = (opcode: number): number[] => [0xfd, ...unsigned(opcode)]
const load = (pointer: number, offset: number): number[] => [...get(pointer), ...simd(0), 4, ...unsigned(offset)]
const splat = (pointer: number, offset: number): number[] => [...get(pointer), ...simd(9), 2, ...unsigned(offset)]
const [ADD, MULTIPLY, MULTIPLY_ADD] = [simd(228), simd(230), simd(261)]
/** The constant is written in two bytes, which hold any positive value below 8,192. */
const advance = (pointer: number, bytes: number): number[] => [
  ...get(pointer),
  ...[0x41, (bytes & 0x7f) | 0x80, bytes >> 7, 0x6a],
  ...set(pointer),
]

/**
 * Imports `env.memory`, shared, of `pages` pages, and exports `tile(a, b, c, bEnd)`. At `a` lie four rows and at `b`
 * eight columns, each step of the depth after the one before; the 4 x 8 product is written at `c`, row by row.
 * `fused` uses the multiply-add of relaxed SIMD.
 */
export function tileModule(pages: number, fused: boolean): Uint8Array<ArrayBuffer> {
  const code = [1, 3 + SUMS, V128, ...tileCode(fused), 0x0b]
  return Uint8Array.from([
    ...[0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    ...section(1, [1, 0x60, 4, I32, I32, I32, I32, 0]),
    ...section(2, [1, ...name('env'), ...name('memory'), 2, 3, ...unsigned(pages), ...unsigned(pages)]),
    ...section(3, [1, 0]),
    ...section(7, [1, ...name('tile'), 0, 0]),
    ...section(10, [1, ...unsigned(code.length), ...code]),
  ])
}

/** One step of the depth in each turn: unrolled, the loop needs more registers than x86-64 has, and is slower. */
function tileCode(fused: boolean): number[] {
  const [LOOP, BELOW, REPEAT_IF, END] = [[0x03, 0x40], 0x49, [0x0d, 0], 0x0b]
  return [
    ...LOOP,
    ...stepCode(fused),
    ...advance(PARAM_A, TILE.rows * 4),
    ...advance(PARAM_B, TILE.columns * 4),
    ...[...get(PARAM_B), ...get(PARAM_B_END), BELOW, ...REPEAT_IF, END],
    ...times(SUMS, (sum) => [...get(PARAM_C), ...get(FIRST_SUM + sum), ...simd(11), 4, ...unsigned(sum * 16)]),
  ]
}

function stepCode(fused: boolean): number[] {
  const addTo = (sum: number, half: number): number[] => {
    const total = get(FIRST_SUM + sum)
    return [
      get(FACTOR),
      get(half),
      ...(fused ? [total, MULTIPLY_ADD] : [MULTIPLY, total, ADD]),
      set(FIRST_SUM + sum),
    ].flat()
  }
  return [
    ...[load(PARAM_B, 0), set(LEFT), load(PARAM_B, 16), set(RIGHT)].flat(),
    ...times(TILE.rows, (row) =>
      [splat(PARAM_A, row * 4), set(FACTOR), addTo(2 * row, LEFT), addTo(2 * row + 1, RIGHT)].flat(),
    ),
  ]
}

function times(count: number, code: (index: number) => number[]): number[] {
  return Array.from({ length: count }, (_, index) => code(index)).flat()
}

function section(id: number, bytes: number[]): number[] {
  return [id, ...unsigned(bytes.length), ...bytes]
}

function name(text: string): number[] {
  return [text.length, ...Buffer.from(text)]
}

/** LEB128. */
function unsigned(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...unsigned(value >>> 7)]
}
