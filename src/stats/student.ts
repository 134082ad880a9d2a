import jStat from 'jstat'

/** Above this jStat's t quantile loses accuracy, and the normal quantile is as good. */
const NORMAL_ABOVE_DF = 1e6

/** The two-sided critical value of Student's t. `df` may be fractional or infinite. */
export function tCritical(alpha: number, df: number): number {
  const p = 1 - alpha / 2
  return df > NORMAL_ABOVE_DF ? jStat.normal.inv(p, 0, 1) : jStat.studentt.inv(p, df)
}
