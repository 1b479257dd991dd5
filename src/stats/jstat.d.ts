// jStat ships no types. These are the parts in use.
declare module "jstat" {
  const jStat: {
    factorial(n: number): number;
    lowRegGamma(shape: number, x: number): number;
    normal: { cdf(x: number, mean: number, sd: number): number };
    studentt: { inv(p: number, degrees: number): number };
  };
  export default jStat;
}
