import stripAnsi from "strip-ansi";
import type { CommandOutput } from "../../domain/command-output.ts";
import { classify } from "./classify.ts";
import { factsOf } from "./facts.ts";
import { missingFrom } from "./guard.ts";
import { intentOf } from "./intent.ts";
import { groupsOf, type Line, linesOf, restore } from "./line.ts";
import { type Verbatim, verbatimOf } from "./verbatim.ts";

export interface CompressOptions {
  /** The output is a search tool's, which has no command line. */
  readonly isSearch?: boolean | undefined;
  /** Where the caller keeps the whole output if it is cut. The closing note names it. */
  readonly savedAt?: string | undefined;
  /** Commands whose output is never cut, such as `terraform plan`. */
  readonly wholeCommands?: readonly string[] | undefined;
  /** A line that holds one of these texts, in any case, is always kept. */
  readonly keepLines?: readonly string[] | undefined;
}

export interface GuardReport {
  readonly verdict: "passed" | "rejected" | "not-run";
  /** How many facts the guard found in the original. */
  readonly facts: number;
  /** How many lines it had put back. */
  readonly restored: number;
  /** The first few lines whose facts the rejected cut had lost. */
  readonly missing: readonly string[];
}

type Reason = Verbatim | "not-listed" | "no-gain" | "guard" | "not-saved" | "bad-settings";

export interface Compression {
  /** The original itself, unless `outcome` is `compressed`. */
  readonly text: string;
  readonly outcome: "compressed" | "unchanged";
  /** Why it is unchanged. */
  readonly reason?: Reason;
  /** The format that saved the most, or `none`. */
  readonly format: string;
  readonly formats: readonly string[];
  readonly inChars: number;
  readonly outChars: number;
  readonly guard: GuardReport;
  readonly leftOut: readonly { readonly what: string; readonly lines: number }[];
}

/** A cut must save a tenth, its note included, to be worth a reader's doubt. */
const MAX_RATIO = 0.9;

/** A stray line can be put back. When more are missing a format has misread the output, and is not trusted at all. */
const MAX_RESTORED = 12;

/** The note names the largest kinds of cut and sums up the rest. */
const NAMED_CUTS = 2;

const NOT_RUN: GuardReport = { verdict: "not-run", facts: 0, restored: 0, missing: [] };

const bodyOf = (lines: readonly Line[]): string => {
  const rows: string[] = [];
  for (const line of lines) {
    if (line.fate === "fixed" || (line.fate !== "cut" && line.text !== "")) rows.push(line.shown);
    if (line.after !== undefined) rows.push(line.after);
  }
  return rows.join("\n");
};

const leftOutOf = (lines: readonly Line[]): Compression["leftOut"] => {
  const cuts = lines.filter((line) => line.fate === "cut" && line.text !== "");
  return [...groupsOf(cuts, (line) => line.cutAs)]
    .map(([what, group]) => ({ what, lines: group.length }))
    .sort((a, b) => b.lines - a.lines);
};

/** The last line of every cut: that the command failed, what is gone, and where to find it. */
export const closingNote = (exitCode: number, leftOut: string, savedAt: string | undefined): string => {
  const failure = exitCode === 0 ? "" : `exit code ${exitCode}; `;
  return `[trimtab: ${failure}left out ${leftOut}${savedAt === undefined ? "" : `; whole output: ${savedAt}`}]`;
};

const summaryOf = (leftOut: Compression["leftOut"]): string => {
  const named = leftOut.slice(0, NAMED_CUTS).map(({ what, lines }) => `${what} (${lines})`);
  const others = leftOut.slice(NAMED_CUTS).reduce((sum, { lines }) => sum + lines, 0);
  return [...named, ...(others > 0 ? [`other lines (${others})`] : [])].join(", ") || "only layout and repeated text";
};

const restoreWanted = (lines: readonly Line[], keepLines: readonly string[]): void => {
  const wanted = keepLines.map((text) => text.trim().toLowerCase()).filter((text) => text !== "");
  if (wanted.length === 0) return;
  for (const line of lines) {
    const text = line.raw.toLowerCase();
    if (wanted.some((part) => text.includes(part))) restore(line);
  }
};

/** Checks the cut against the original's facts, with one chance to put a few lines back. */
const guarded = (lines: readonly Line[], output: string): GuardReport => {
  const facts = factsOf(output);
  let missing = missingFrom(bodyOf(lines), facts);
  let restored = 0;
  if (missing.length > 0 && missing.length <= MAX_RESTORED) {
    const wanted = new Set(missing);
    for (const line of lines) if (wanted.delete(line.raw.trim())) restore(line);
    restored = missing.length - wanted.size;
    missing = missingFrom(bodyOf(lines), facts);
  }
  const verdict = missing.length === 0 ? "passed" : "rejected";
  return { verdict, facts: facts.size, restored, missing: missing.slice(0, MAX_RESTORED) };
};

export const unchanged = (
  text: string,
  reason: Reason,
  formats: readonly string[] = [],
  guard = NOT_RUN,
): Compression => {
  const sizes = { inChars: text.length, outChars: text.length };
  return { text, outcome: "unchanged", reason, format: formats[0] ?? "none", formats, ...sizes, guard, leftOut: [] };
};

/** Shortens a command's output, or returns it untouched when the cut cannot be shown to keep every fact. */
export const compress = (input: CommandOutput & CompressOptions): Compression => {
  const { output } = input;
  const intent = input.isSearch ? { ...intentOf(""), searches: true, onlySearches: true } : intentOf(input.command);
  const verbatim = verbatimOf(output, intent, input.wholeCommands ?? []);
  if (verbatim) return unchanged(output, verbatim);

  const plain = stripAnsi(output);
  const lines = linesOf(plain);
  const formats = classify(lines, intent);
  const format = formats[0] ?? (plain !== output ? "colour" : undefined);
  if (format === undefined) return unchanged(output, "no-gain");
  restoreWanted(lines, input.keepLines ?? []);

  if (bodyOf(lines).length > output.length * MAX_RATIO) return unchanged(output, "no-gain", formats);

  const guard = guarded(lines, plain);
  if (guard.verdict === "rejected") return unchanged(output, "guard", formats, guard);

  const leftOut = leftOutOf(lines);
  const text = `${bodyOf(lines)}\n${closingNote(input.exitCode, summaryOf(leftOut), input.savedAt)}\n`;
  if (text.length > output.length * MAX_RATIO) return unchanged(output, "no-gain", formats, guard);
  return {
    text,
    outcome: "compressed",
    format,
    formats,
    inChars: output.length,
    outChars: text.length,
    guard,
    leftOut,
  };
};
