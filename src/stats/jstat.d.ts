/** jstat ships no types. Only the calls in use are declared. */
declare module 'jstat' {
  const jStat: {
    normal: { inv(p: number, mean: number, sd: number): number }
    studentt: { inv(p: number, df: number): number }
    mean(values: readonly number[]): number
    /** The population value, unless `sample` is true. */
    stdev(values: readonly number[], sample: boolean): number
    /** The sample covariance. */
    covariance(first: readonly number[], second: readonly number[]): number
  }
  export default jStat
}
