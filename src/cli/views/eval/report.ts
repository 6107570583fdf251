import { join } from "node:path";
import * as Effect from "effect/Effect";
import type { ReportFormat, WrittenReport } from "../../../adapters/lab/eval/report.ts";
import { PAGE_FILE } from "../../../adapters/lab/eval/results.ts";
import type { Stop } from "../../../core/eval/workflow.ts";
import { EXIT_CODES } from "../../failure.ts";
import { coloursOf, jsonOf, note, print, printJson } from "../../output.ts";
import type { Markup } from "../markup.ts";
import { pageOf } from "./page.ts";
import { runSectionOf } from "./page-run.ts";
import { summaryTextOf } from "./terminal.ts";

export const REPORT_FORMAT: ReportFormat<Markup> = { jsonOf, sectionOf: runSectionOf, pageOf };

const REMEDIES: Readonly<Record<Stop["reason"], string>> = {
  "cost-cap": "Run the same command with a higher --max-cost-usd to go on.",
  unpriced: "Give the arm another model, or put this one's price in prices.json in the state folder.",
  pilot: "The same command goes on from here.",
};

/** Prints a report, and gives the exit code. */
export const printReport = ({ summary, outcome, stop, out }: WrittenReport, isJson: boolean): Effect.Effect<number> =>
  Effect.gen(function* () {
    const page = join(out, PAGE_FILE);
    if (isJson) yield* printJson(outcome, { ...summary, folder: out, page });
    else yield* print(summaryTextOf(summary, page, coloursOf(process.stdout)));
    if (stop) yield* note(`trimtab: ${stop.message}\n${REMEDIES[stop.reason]}`);
    else if (outcome === "agent-failed")
      yield* note("trimtab: some runs were censored. An eval makes those again when it resumes.");
    return EXIT_CODES[outcome];
  });
