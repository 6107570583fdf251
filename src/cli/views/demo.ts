import { READS } from "../../adapters/lab/demo/long-thread.ts";
import { type DemoRun, GOAL } from "../../adapters/lab/demo/run.ts";
import { CHECK } from "../../adapters/lab/demo/scenario.ts";
import { costTextOf } from "../../core/domain/bill.ts";
import { countOf } from "../../core/domain/count.ts";
import type { Colours } from "../output.ts";
import { tableOf } from "./table.ts";

export const DEMO_OPENING = `Real Claude Code, run twice on a small broken project with this prompt:

    ${GOAL}

The model is scripted, and the script is the same for both runs. Its agent fixes
the bug, sees the tests pass, makes one more edit that breaks them, and says that
it is done. Its judge accepts a transcript that shows a passing test run.
Then, in a new thread, the agent reads ${READS} files, one after another.
`;

export const demoViewOf = (stock: DemoRun, ours: DemoRun, colours: Colours): string => {
  const row = (label: string, cellOf: (run: DemoRun) => string) => [label, cellOf(stock), cellOf(ours)];
  const sizeRow = (label: string, size: (run: DemoRun) => number, textOf = countOf) => [
    ...row(label, (run) => textOf(size(run))),
    colours.dim(`${(size(ours) / size(stock)).toFixed(2)} of stock`),
  ];
  const table = [
    ["", "stock", "trimtab"].map(colours.bold),
    sizeRow("A thread's first request, characters", (run) => run.firstRequestChars),
    sizeRow("All requests for the goal, characters", (run) => run.totalChars),
    row("Requests for the goal", (run) => countOf(run.requests)),
    [],
    row("Goal decided by", (run) => (run.judgeCalls > 0 ? "a model" : "running it")),
    row("Agent sent back to work", (run) => ["never", "once"][run.retries] ?? `${run.retries} times`),
    row("Goal reported as", (run) => (run.isGoalCalledMet ? "met" : "not met")),
    row(`${CHECK} afterwards`, (run) => (run.isCheckPassing ? colours.green("passes") : colours.red("FAILS"))),
    [],
    sizeRow(`The request after ${READS} reads, tokens`, (run) => run.longThread.lastRequestTokens),
    sizeRow(
      "That thread's cost, cache included",
      (run) => run.longThread.costUsd,
      (usd) => costTextOf(usd, []),
    ),
  ];
  return `${tableOf(table, "lrrl")}

The sizes and the test results were measured just now. A scripted run shows how
things work, and says nothing of how well or how often a real model gets it right.

Next: trimtab measure --mine (your own start), trimtab audit (your past threads),
trimtab install.`;
};
