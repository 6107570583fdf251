import { join } from "node:path";
import * as Effect from "effect/Effect";
import type { FileError } from "../../adapters/lab/eval/error.ts";
import { PAGE_FILE, readRecords, readTranscript, SUMMARY_FILE, writeResult } from "../../adapters/lab/eval/results.ts";
import { type Plan, type Shard, slotsOf } from "../../core/eval/plan.ts";
import { type Summary, summaryOf } from "../../core/eval/summary.ts";
import type { Stop } from "../../core/eval/workflow.ts";
import { EXIT_CODES } from "../failure.ts";
import { coloursOf, jsonOf, note, print, printJson } from "../output.ts";
import { pageOf } from "../views/eval/page.ts";
import { runSectionOf } from "../views/eval/page-run.ts";
import { summaryTextOf } from "../views/eval/terminal.ts";

/** The transcripts' share of the page, so that a browser still opens it after a thousand runs. */
const PAGE_CHARS = 20_000_000;

const REMEDIES: Readonly<Record<Stop["reason"], string>> = {
  "cost-cap": "Run the same command with a higher --max-cost-usd to go on.",
  unpriced: "Give the arm another model, or put this one's price in prices.json in the state folder.",
  pilot: "The same command goes on from here.",
};

export interface Results {
  readonly out: string;
  readonly plan: Plan;
  readonly shard?: Shard | undefined;
}

const outcomeOf = ({ runs }: Summary, stop: Stop | undefined): keyof typeof EXIT_CODES => {
  if (stop !== undefined) return stop.reason === "pilot" ? "agent-failed" : "failed";
  return runs.censored > 0 ? "agent-failed" : runs.missing > 0 ? "failed" : "done";
};

/** Writes `summary.json` and the page, from the runs that are in the folder now. */
export const writeReport = ({ out, plan, shard }: Results, stop?: Stop): Effect.Effect<Summary, FileError> =>
  Effect.gen(function* () {
    const found = summaryOf(plan, yield* readRecords(out, slotsOf(plan, shard)), shard);
    const summary = stop ? { ...found, notes: [...found.notes, `Stopped: ${stop.message}`] } : found;
    const runs = summary.cases.flatMap((it) => it.runs);
    const sections = yield* Effect.forEach(runs, (run) =>
      Effect.map(
        readTranscript(out, run),
        (all) => [run.folder, runSectionOf(run, all, PAGE_CHARS / runs.length)] as const,
      ),
    );
    yield* writeResult(out, SUMMARY_FILE, `${jsonOf(outcomeOf(summary, stop), summary)}\n`);
    yield* writeResult(out, PAGE_FILE, pageOf(summary, new Map(sections)));
    return summary;
  });

/** Writes the report and prints it. Gives the exit code, which says whether the eval is whole, not how its arms did. */
export const report = (results: Results, isJson: boolean, stop?: Stop): Effect.Effect<number, FileError> =>
  Effect.gen(function* () {
    const summary = yield* writeReport(results, stop);
    const outcome = outcomeOf(summary, stop);
    const page = join(results.out, PAGE_FILE);
    if (isJson) yield* printJson(outcome, { ...summary, folder: results.out, page });
    else yield* print(summaryTextOf(summary, page, coloursOf(process.stdout)));
    if (stop) yield* note(`trimtab: ${stop.message}\n${REMEDIES[stop.reason]}`);
    else if (outcome === "agent-failed")
      yield* note("trimtab: some runs were censored. An eval makes those again when it resumes.");
    return EXIT_CODES[outcome];
  });
