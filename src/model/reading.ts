/** What a sensor or probe can read. The names are stored in runs, so they never change. */
export type Quantity =
  | 'gemm_gflops'
  | 'fan_rpm'
  | 'clock_mhz'
  | 'temp_c'
  | 'power_w'
  | 'energy_j'
  | 'memory_bytes'
  | 'other_load'
  | 'on_mains'
  | 'swap_mib_per_s'

/** `basis` says what a value covers, such as `process-tree`, or a GEMM's backend, type and size. */
export type Reading = { quantity: Quantity; source: string; atMs: number; basis?: string } & (
  | { value: number }
  | { unavailable: string }
)
