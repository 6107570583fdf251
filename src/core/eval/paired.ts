import { PCGRandom } from "effect/Utils";
import { type Estimate, type Proportion, rateOf } from "./interval.ts";

/** One case's runs on two arms. Neither list is empty. */
export interface Pair {
  readonly arm: ReadonlyArray<number>;
  readonly baseline: ReadonlyArray<number>;
}

const sumOf = (values: ReadonlyArray<number>): number => values.reduce((sum, value) => sum + value, 0);
const meanOf = (values: ReadonlyArray<number>): number => sumOf(values) / values.length;

/** The runs an arm that have a partner on the other. */
export const pairedRunsOf = (pairs: ReadonlyArray<Pair>): number =>
  sumOf(pairs.map(({ arm, baseline }) => Math.min(arm.length, baseline.length)));

/** Each case weighs the same, so a case with fewer runs counts for fewer runs in all. */
const pooledOf = (cases: ReadonlyArray<ReadonlyArray<number>>): Proportion => {
  const of = cases.length ** 2 / sumOf(cases.map((runs) => 1 / runs.length));
  return { passed: meanOf(cases.map(meanOf)) * of, of };
};

/**
 * The difference in pass rate, from runs that are 1 or 0. It is Newcombe's interval for paired data (1998, method 10):
 * what the arms share, that some cases are harder than others, is taken out by their correlation over the cases.
 */
export const passDifferenceOf = (pairs: ReadonlyArray<Pair>): Estimate | undefined => {
  if (pairs.length === 0) return undefined;
  const [a, b] = [rateOf(pooledOf(pairs.map((it) => it.arm))), rateOf(pooledOf(pairs.map((it) => it.baseline)))];
  if (a === undefined || b === undefined) return undefined;
  const covariance = meanOf(pairs.map((it) => meanOf(it.arm) * meanOf(it.baseline))) - a.value * b.value;
  // His continuity correction. Without it, arms that agree on every case would have almost no interval.
  const shared = covariance > 0 ? Math.max(0, covariance - 1 / (2 * pairs.length)) : covariance;
  const spread = Math.sqrt(a.value * (1 - a.value) * b.value * (1 - b.value));
  const correlation = spread > 0 ? shared / spread : 0;
  const marginOf = (x: number, y: number): number => Math.sqrt(x ** 2 - 2 * correlation * x * y + y ** 2);
  const value = a.value - b.value;
  return {
    value,
    low: value - marginOf(a.value - a.low, b.high - b.value),
    high: value + marginOf(a.high - a.value, b.value - b.low),
  };
};

const RESAMPLES = 2000;

/** Student's two-sided 95% quantile, by its series in 1/df. The last term is set to make it exact at 1, and it is within 2% above. */
const tOf = (df: number): number => 1.96 + 2.372 / df + 2.823 / df ** 2 + 2.556 / df ** 3 + 2.995 / df ** 4;

/**
 * A few dear cases can make most of the bill. Where each has several runs, drawing those shows how it varies. A single
 * run cannot, so then only the runs that carry the cost count: Kish's effective size.
 */
const effectiveRunsOf = (pairs: ReadonlyArray<Pair>): number => {
  if (pairs.every((it) => pairedRunsOf([it]) > 1)) return pairedRunsOf(pairs);
  const sizeOf = ({ arm, baseline }: Pair): number => meanOf(arm) + meanOf(baseline);
  return sumOf(pairs.map(sizeOf)) ** 2 / sumOf(pairs.map((it) => sizeOf(it) ** 2 / pairedRunsOf([it])));
};

/** Fixed, so that one folder of results has one answer. */
const SEED = 1998;

export interface CostChange extends Estimate {
  /** The standard error of the ratio's logarithm. */
  readonly error: number;
}

/**
 * What the arm costs over all cases, as a share of the baseline's cost, less 1. The bootstrap draws cases and then runs
 * within each. Its percentiles are too narrow for a few runs, so its spread is used with Student's t.
 */
export const costChangeOf = (pairs: ReadonlyArray<Pair>, resamples = RESAMPLES): CostChange | undefined => {
  const logRatioOf = (some: ReadonlyArray<Pair>): number =>
    Math.log(sumOf(some.map((it) => meanOf(it.arm))) / sumOf(some.map((it) => meanOf(it.baseline))));
  const centre = logRatioOf(pairs);
  if (!Number.isFinite(centre)) return undefined;

  const random = new PCGRandom(SEED);
  const drawnOf = <A>(all: ReadonlyArray<A>): ReadonlyArray<A> => all.map(() => all[random.integer(all.length)] as A);
  const ratios = Array.from({ length: resamples }, () =>
    logRatioOf(drawnOf(pairs).map((it) => ({ arm: drawnOf(it.arm), baseline: drawnOf(it.baseline) }))),
  ).filter(Number.isFinite);
  const mean = meanOf(ratios);
  const df = Math.max(1, effectiveRunsOf(pairs) - 1);
  const error = Math.sqrt((meanOf(ratios.map((ratio) => (ratio - mean) ** 2)) * (df + 1)) / df);
  const margin = tOf(df) * error;
  return { value: Math.expm1(centre), low: Math.expm1(centre - margin), high: Math.expm1(centre + margin), error };
};
