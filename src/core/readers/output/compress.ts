import type { CommandOutput } from "../../domain/command-output.ts";
import { type Intent, intentOf } from "./intent.ts";
import { pick } from "./pick.ts";
import type { Row } from "./ranks.ts";
import { type GuardReport, NOT_RUN, type Tidied, textOf, tidy } from "./tidy.ts";
import { type Verbatim, verbatimOf } from "./verbatim.ts";

export interface CompressOptions {
  /** The output is a search tool's, which has no command line. */
  readonly isSearch?: boolean | undefined;
  /** The host would show this output whole, whatever its size. Otherwise Claude Code's sizes say if it would. */
  readonly isShownWhole?: boolean | undefined;
  /** Where the caller keeps the whole output if it is cut. The closing note names it. */
  readonly savedAt?: string | undefined;
  /** Commands whose output is never cut, such as `terraform plan`. */
  readonly wholeCommands?: readonly string[] | undefined;
  /** A line that holds one of these texts, in any case, is always kept. */
  readonly keepLines?: readonly string[] | undefined;
}

export type CompressInput = CommandOutput & CompressOptions;

type Reason = Verbatim | "not-listed" | "no-gain" | "guard" | "not-saved" | "bad-settings";

export interface Compression extends Omit<Tidied, "rows"> {
  /** The original itself, unless `outcome` is `compressed`. */
  readonly text: string;
  readonly outcome: "compressed" | "unchanged";
  /** Why it is unchanged. */
  readonly reason?: Reason;
  /** The format that saved the most, or `none`. */
  readonly format: string;
  readonly inChars: number;
  readonly outChars: number;
}

/** Claude Code shows an output of up to `whole` characters as it is, and `excerpt` or `preview` of a longer one. */
export const CLAUDE_CHARS = { failure: { whole: 10_000, shown: 10_000 }, success: { whole: 30_000, shown: 2_000 } };

/** Two previews' worth. Up to here all the facts cost less than the second call that a preview leads to. */
export const MAX_IN_PLACE_OF_PREVIEW = 5_000;

/** A cut must save a tenth, its note included, to be worth a reader's doubt. */
const MAX_RATIO = 0.9;

/** The note names the largest kinds of cut and sums up the rest. */
const NAMED_CUTS = 2;

/** Enough for the closing note and a long path. */
const NOTE_CHARS = 400;

/** The last line of every cut: that the command failed, what is gone, and where to find it. */
export const closingNote = ({ exitCode, savedAt }: CompressInput, leftOut: string): string => {
  const failure = exitCode === 0 ? "" : `exit code ${exitCode}; `;
  return `[trimtab: ${failure}left out ${leftOut}${savedAt === undefined ? "" : `; whole output: ${savedAt}`}]`;
};

const summaryOf = (leftOut: Tidied["leftOut"]): string => {
  const named = leftOut.slice(0, NAMED_CUTS).map(({ what, lines }) => `${what} (${lines})`);
  const others = leftOut.slice(NAMED_CUTS).reduce((sum, { lines }) => sum + lines, 0);
  return [...named, ...(others > 0 ? [`other lines (${others})`] : [])].join(", ") || "only layout and repeated text";
};

export const unchanged = (
  text: string,
  reason: Reason,
  formats: readonly string[] = [],
  guard: GuardReport = NOT_RUN,
): Compression => {
  const sizes = { inChars: text.length, outChars: text.length };
  return { text, outcome: "unchanged", reason, format: formats[0] ?? "none", formats, ...sizes, guard, leftOut: [] };
};

export const compressed = (
  input: CompressInput,
  body: string,
  { formats, guard, leftOut }: Omit<Tidied, "rows">,
  summary = summaryOf(leftOut),
): Compression => {
  const text = `${body}\n${closingNote(input, summary)}\n`;
  const sizes = { inChars: input.output.length, outChars: text.length };
  return { text, outcome: "compressed", format: formats[0] ?? "none", formats, ...sizes, guard, leftOut };
};

export const intentFor = ({ isSearch, command }: CompressInput, isOverflowing: boolean): Intent => ({
  ...intentOf(command),
  ...(isSearch && { searches: true, onlySearches: true }),
  isOverflowing,
});

export const wantedBy = ({ keepLines = [] }: CompressInput): ((text: string) => boolean) => {
  const wanted = keepLines.map((text) => text.trim().toLowerCase()).filter((text) => text !== "");
  return (text) => wanted.some((part) => text.toLowerCase().includes(part));
};

/** Where lines have to go anyway, the empty ones go first. */
export const packed = (rows: readonly Row[]): Row[] =>
  rows.flatMap((row) =>
    row.text.trim() === "" ? [] : row.text.endsWith("\r") ? { ...row, text: row.text.slice(0, -1) } : row,
  );

/**
 * Removes the noise of the tools that it recognises, and nothing else, from an output that the host would show whole.
 * Of one that the host would cut anyway it also leaves out routine lines, down to the size that the host would show.
 */
export const compress = (input: CompressInput): Compression => {
  const { output } = input;
  const host = CLAUDE_CHARS[input.exitCode === 0 ? "success" : "failure"];
  const isOverflowing = !input.isShownWhole && output.length > host.whole;
  const intent = intentFor(input, isOverflowing);
  const verbatim = verbatimOf(output, intent, input.wholeCommands ?? []);
  if (verbatim) return unchanged(output, verbatim);

  const [isWanted, mostChars] = [wantedBy(input), output.length * MAX_RATIO];
  const tidied = tidy(output, intent, isWanted, isOverflowing ? undefined : mostChars);
  if (tidied === undefined) return unchanged(output, "no-gain");
  const { rows, formats, guard, leftOut } = tidied;
  if (guard.verdict === "rejected") return unchanged(output, "guard", formats, guard);

  let cut = formats.length > 0 ? compressed(input, textOf(rows), tidied) : undefined;
  if (
    isOverflowing &&
    !intent.onlySearches &&
    (cut ?? unchanged(output, "no-gain")).outChars > Math.max(host.shown, MAX_IN_PLACE_OF_PREVIEW)
  ) {
    const picked = pick(packed(rows), { room: host.shown - NOTE_CHARS, keepsFacts: true, isWanted });
    const routine = { what: "lines like those shown", lines: picked.leftOut };
    if (routine.lines > 0)
      cut = compressed(input, picked.text, { formats: ["routine", ...formats], guard, leftOut: [routine, ...leftOut] });
  }
  return cut && cut.outChars <= mostChars ? cut : unchanged(output, "no-gain", formats, guard);
};
