import type { Made } from "../../adapters/lab/eval/from-history.ts";
import type { Candidate } from "../../core/eval/history/candidates.ts";
import { quote } from "../../core/readers/shell/quote.ts";

/** Enough of a failed check's output to see why. `--json` has more. */
const REASON_LINES = 6;

export const trialLineOf = ({ name }: Candidate, trial: number, of: number): string =>
  `  ${name}: running the check before and after, ${trial} of ${of}`;

export const madeLineOf = ({ name }: Candidate, made: Made): string => {
  if (made.outcome !== "skipped")
    return `${name}: ${made.outcome === "kept" ? "a case already, left as it is" : "a case"}`;
  const [why, ...output] = made.reason.split("\n").filter((line) => line.trim() !== "");
  return [`${name}: skipped, ${why}`, ...output.slice(-REASON_LINES)].join("\n    ");
};

export const casesTextOf = (results: ReadonlyArray<Made>, out: string): string => {
  const count = results.filter(({ outcome }) => outcome !== "skipped").length;
  const tally = `Cases in ${out}: ${count}. Skipped: ${results.length - count}.`;
  if (count === 0) return `${tally} No commit qualified: name others, or see whether the check needs --setup.`;
  return [
    tally,
    "Each prompt is a commit's message. Read them in case.yaml, and add what an agent could not know. Then:",
    `  trimtab eval ${quote([out])} --arm stock --arm trimtab --max-cost-usd X`,
  ].join("\n");
};
