import type { AgentName } from "../../../core/domain/transcript-event.ts";
import { LEVERS, type WhatIfRow } from "../../../core/thread/what-if/what-if.ts";
import { dollarsOf, percentOf, type Row } from "../bill.ts";

export const HOST_NAMES: Readonly<Record<AgentName, string>> = { claude: "Claude Code", codex: "Codex" };

const LEVER_NAMES: Readonly<Record<(typeof LEVERS)[number], string>> = {
  lean: "Lean start",
  compress: "Compressor",
  repeats: "Repeats",
  prune: "Pruning",
};

/** A table for the terminal or the page. */
export interface Table {
  readonly heads: Row;
  readonly rows: ReadonlyArray<Row>;
}

const nameOf = ({ agent, prune }: WhatIfRow): string => `${HOST_NAMES[agent]}, ${prune}`;

export const savingsTableOf = (whatIf: ReadonlyArray<WhatIfRow>): Table => ({
  heads: ["trimtab would have saved", "Cost", "Dollars", "Median thread", "Worst thread", "Total input"],
  rows: whatIf.map((row) => {
    const { costSaved, savedUsd, baselineUsd, tokensSaved } = row;
    const dollars = savedUsd === null ? "unpriced" : `${dollarsOf(savedUsd)} of ${dollarsOf(baselineUsd ?? 0)}`;
    const shares = [costSaved.median, costSaved.worst, tokensSaved];
    return [nameOf(row), percentOf(costSaved.pooled), dollars, ...shares.map(percentOf)];
  }),
});

export const leversTableOf = (whatIf: ReadonlyArray<WhatIfRow>): Table => ({
  heads: ["By lever", ...LEVERS.map((lever) => LEVER_NAMES[lever])],
  rows: whatIf.map((row) => [nameOf(row), ...LEVERS.map((lever) => percentOf(row.levers[lever]))]),
});

/** What a reader must know before trusting the figures. */
export const whatIfNotesOf = (whatIf: ReadonlyArray<WhatIfRow>, hasUnpriced: boolean): ReadonlyArray<string> => {
  const [claude, codex] = ["claude", "codex"].map((agent) => whatIf.find((row) => row.agent === agent));
  const sooner = (claude?.recordedUsd ?? 0) - (claude?.baselineUsd ?? 0);
  return [
    "This is a replay. It assumes that the agent would have acted the same, and says nothing of answer quality.",
    "To test that on your own tasks, use trimtab eval.",
    Math.abs(sooner) >= 0.005 &&
      `The baseline is today's Claude Code, not the ${dollarsOf(claude?.recordedUsd ?? 0)} recorded. What its sooner compactions save is not counted.`,
    codex && "Codex saves this only when it is started as trimtab codex.",
    hasUnpriced && "A model with no price counts in the shares at the usual proportions, and not in the dollars.",
  ].filter((note) => typeof note === "string");
};
