import type { Summary } from "./summary.ts";
import type { Stop } from "./workflow.ts";

export interface Report {
  readonly summary: Summary;
  /** Says whether the eval is whole, not how its arms did. */
  readonly outcome: "done" | "failed" | "agent-failed";
  readonly stop: Stop | undefined;
}

export const reportOf = (summary: Summary, stop: Stop | undefined): Report => {
  if (stop === undefined) {
    const { censored, missing } = summary.runs;
    return { summary, stop, outcome: censored > 0 ? "agent-failed" : missing > 0 ? "failed" : "done" };
  }
  const notes = [...summary.notes, `Stopped: ${stop.message}`];
  return { summary: { ...summary, notes }, stop, outcome: stop.reason === "pilot" ? "agent-failed" : "failed" };
};
