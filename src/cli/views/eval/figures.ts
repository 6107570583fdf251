import { countOf } from "../../../core/domain/count.ts";
import type { Cost } from "../../../core/domain/prices.ts";
import type { Estimate } from "../../../core/eval/interval.ts";
import type { ArmSummary, Means } from "../../../core/eval/summary.ts";

const NONE = "–";

export const dollarsOf = (cost: Cost | null): string =>
  typeof cost === "number" ? `$${cost.toFixed(cost > 0 && cost < 1 ? 4 : 2)}` : (cost ?? NONE);

export const secondsOf = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;

export const signedOf = (value: number): string => {
  const digits = Math.abs(value).toFixed(2);
  return Number(digits) === 0 ? digits : `${value < 0 ? "−" : "+"}${digits}`;
};

export const intervalOf = ({ low, high }: Estimate): string => `${signedOf(low)} to ${signedOf(high)}`;

interface Column {
  readonly title: string;
  readonly cellOf: (arm: ArmSummary) => string;
}

const mean = (title: string, cellOf: (mean: Means) => string): Column => ({
  title,
  cellOf: (arm) => (arm.mean ? cellOf(arm.mean) : NONE),
});
const tokens = (title: string, figure: Exclude<keyof Means, "costUsd">): Column =>
  mean(title, (it) => countOf(Math.round(it[figure])));
const tenths = (title: string, figure: Exclude<keyof Means, "costUsd">): Column =>
  mean(title, (it) => it[figure].toFixed(1));

/** What the terminal and the page both show of an arm. */
export const MAIN_COLUMNS: ReadonlyArray<Column> = [
  { title: "passed", cellOf: ({ passed, failed }) => `${passed}/${passed + failed}` },
  { title: "censored", cellOf: ({ censored }) => String(censored) },
  tenths("turns", "turns"),
  tokens("total in", "totalInput"),
  tokens("uncached in", "uncachedInput"),
  tokens("out", "output"),
  mean("cost", (it) => dollarsOf(it.costUsd)),
  { title: "per success", cellOf: (arm) => dollarsOf(arm.costPerSuccessUsd) },
  mean("latency", (it) => secondsOf(it.durationMs)),
];

export const CONDUCT_COLUMNS: ReadonlyArray<Column> = [
  tenths("tool calls", "toolCalls"),
  tokens("input of side calls and subagents", "sideInput"),
  tenths("repeat reads", "repeatReads"),
  tenths("recaps", "recaps"),
  tenths("unasked publishes", "unaskedPublishes"),
];

export const MEANS_NOTE =
  "Figures are means over scored runs, side calls included. A turn is one request to the model.";
