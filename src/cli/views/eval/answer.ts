import { countOf } from "../../../core/domain/count.ts";
import type { Comparison } from "../../../core/eval/comparison.ts";
import type { Estimate } from "../../../core/eval/interval.ts";
import type { Summary } from "../../../core/eval/summary.ts";

const many = (count: number, one: string, more = `${one}s`): string => `${countOf(count)} ${count === 1 ? one : more}`;

const hundredthsOf = (value: number, unit: string): string => {
  const whole = Math.round(Math.abs(value) * 100);
  return `${whole === 0 ? "" : value < 0 ? "−" : "+"}${countOf(whole)}${unit}`;
};

const rangeOf = ({ low, high }: Estimate, unit: string): string =>
  `${hundredthsOf(low, unit)} to ${hundredthsOf(high, unit)}`;

const costClauseOf = ({ cost, baseline }: Comparison): string => {
  if (cost === null) return `has no cost to set beside ${baseline}'s, for lack of a price,`;
  const percent = Math.round(Math.abs(cost.value) * 100);
  const change = percent === 0 ? "the same as" : `${percent}% ${cost.value < 0 ? "less" : "more"} than`;
  return `cost ${change} ${baseline} (95% interval ${rangeOf(cost, "%")})`;
};

const sentenceOf = (it: Comparison): string => {
  const { arm, baseline, passRate, runsNeeded } = it;
  const size = `${many(it.runs, "scored run")} an arm on ${many(it.cases, "case")}`;
  if (runsNeeded !== null || passRate === null) {
    return `there are too few runs to say how ${arm} compares with ${baseline}: ${size}, where it would take about ${runsNeeded}.`;
  }
  const passing = `its pass rate differed by ${hundredthsOf(passRate.value, " points")} (${rangeOf(passRate, "")})`;
  return `over ${size}, ${arm} ${costClauseOf(it)} and ${passing}.`;
};

const pruningLineOf = ({ arm, pruning }: Comparison): ReadonlyArray<string> => {
  if (pruning === null) return [];
  if (pruning.batches === 0) return [`No run of ${arm} was long enough to be pruned, so this says nothing of pruning.`];
  const counts = `${many(pruning.batches, "batch", "batches")} and ${many(pruning.secondReads, "second read")}`;
  return [`${arm} pruned ${many(pruning.prunedRuns, "run")}, with ${counts}.`];
};

/** The eval's answer: a sentence for each arm against the control, and what pruning did in it. */
export const answerOf = ({ comparisons, isScripted }: Summary): ReadonlyArray<string> =>
  comparisons.flatMap((it) => [
    isScripted
      ? `On the scripted model, which is no evidence, ${sentenceOf(it)}`
      : sentenceOf(it).replace(/^./, (first) => first.toUpperCase()),
    ...pruningLineOf(it),
  ]);
