import * as Effect from "effect/Effect";
import type { Message } from "../../../core/domain/message.ts";
import { type Plan, type Shard, slotsOf } from "../../../core/eval/plan.ts";
import { type Report, reportOf } from "../../../core/eval/report.ts";
import { type CaseSummary, type Summary, summaryOf } from "../../../core/eval/summary.ts";
import type { Stop } from "../../../core/eval/workflow.ts";
import type { FileError } from "./error.ts";
import { PAGE_FILE, readRecords, readTranscript, SUMMARY_FILE, writeResult } from "./results.ts";

/** The transcripts' share of the page, so that a browser still opens it after a thousand runs. */
const PAGE_CHARS = 20_000_000;

export interface Results {
  readonly out: string;
  readonly plan: Plan;
  readonly shard?: Shard | undefined;
}

/** How the report's two files are written. The page is made of one section a run, by the run's folder. */
export interface ReportFormat<Section> {
  readonly jsonOf: (outcome: Report["outcome"], summary: Summary) => string;
  readonly sectionOf: (run: CaseSummary["runs"][number], messages: ReadonlyArray<Message>, chars: number) => Section;
  readonly pageOf: (summary: Summary, sections: ReadonlyMap<string, Section>) => string;
}

export interface WrittenReport extends Report {
  readonly out: string;
}

/** Writes `summary.json` and the page, from the runs that are in the folder now. */
export const writeReport = <Section>(
  { out, plan, shard }: Results,
  format: ReportFormat<Section>,
  stop?: Stop,
): Effect.Effect<WrittenReport, FileError> =>
  Effect.gen(function* () {
    const report = reportOf(summaryOf(plan, yield* readRecords(out, slotsOf(plan, shard)), shard), stop);
    const runs = report.summary.cases.flatMap((it) => it.runs);
    const sections = yield* Effect.forEach(runs, (run) =>
      Effect.map(
        readTranscript(out, run),
        (all) => [run.folder, format.sectionOf(run, all, PAGE_CHARS / runs.length)] as const,
      ),
    );
    yield* writeResult(out, SUMMARY_FILE, `${format.jsonOf(report.outcome, report.summary)}\n`);
    yield* writeResult(out, PAGE_FILE, format.pageOf(report.summary, new Map(sections)));
    return { ...report, out };
  });
