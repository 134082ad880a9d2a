/** One measured figure beside its target. `met` is `null` for a figure that has no target, such as a peer's. */
export type Row = { what: string; measured: string; target: string; met: boolean | null }

/** Each `bench/*.bench.ts` has one of these as its default export. */
export type Benchmark = () => Promise<Row[]>
