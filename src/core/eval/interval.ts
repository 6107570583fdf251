export interface Proportion {
  readonly passed: number;
  readonly of: number;
}

export interface Estimate {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

export const INTERVAL_METHOD = "Newcombe (1998, method 10), 95%";

/** With fewer scored runs an arm, the interval is too wide to show any but a huge difference. */
export const EVIDENCE_RUNS = 10;

/** The normal quantile for a two-sided 95% interval. */
const Z = 1.959963984540054;

/** A pass rate with its Wilson score interval. No runs give none. */
export const rateOf = ({ passed, of }: Proportion): Estimate | undefined => {
  if (of === 0) return undefined;
  const centre = (passed + Z ** 2 / 2) / (of + Z ** 2);
  const margin = (Z * Math.sqrt((passed * (of - passed)) / of + Z ** 2 / 4)) / (of + Z ** 2);
  return { value: passed / of, low: passed === 0 ? 0 : centre - margin, high: passed === of ? 1 : centre + margin };
};

/** The first rate minus the second, with Newcombe's interval, which is built from the two Wilson intervals. */
export const differenceOf = (first: Proportion, second: Proportion): Estimate | undefined => {
  const [a, b] = [rateOf(first), rateOf(second)];
  if (a === undefined || b === undefined) return undefined;
  const value = a.value - b.value;
  return {
    value,
    low: value - Math.hypot(a.value - a.low, b.high - b.value),
    high: value + Math.hypot(a.high - a.value, b.value - b.low),
  };
};
