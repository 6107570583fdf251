import { clip } from "../domain/clip.ts";
import type { CommandOutput } from "../domain/command-output.ts";
import { transcriptOf } from "../readers/history/history.ts";
import { sectionsOf } from "../readers/request/said.ts";
import { redact } from "../readers/secrets/redact.ts";
import { type ChangedFile, changeLineOf } from "./changed-files.ts";
import { guessedLinesOf, type Words } from "./prompts-block.ts";

/** What a note says. Each list has its most important entry first. */
export interface HandoffFacts extends Words {
  /** Stands for the task when no prompt is known. */
  readonly summary: string | undefined;
  readonly goal: string | undefined;
  readonly decisions: ReadonlyArray<string>;
  /** `undefined` where git cannot say. */
  readonly files: ReadonlyArray<ChangedFile> | undefined;
  readonly failure: CommandOutput | undefined;
  /** A goal's other checks, which passed after that failure. */
  readonly passedSince: ReadonlyArray<string>;
  readonly values: ReadonlyArray<string>;
  readonly nextSteps: ReadonlyArray<string>;
}

/** About 1,600 tokens in all. Pins are never cut, and have a limit of their own. */
const CHARS = { prompts: 2_800, goal: 300, decisions: 700, files: 600, failure: 1_300, values: 400, next: 500 };
const ENTRY_CHARS = 300;
/** Room for the line that counts what was left out. */
const MORE_CHARS = 24;

/** As many entries as fit, and a count of the rest. */
const listOf = (entries: ReadonlyArray<string>, maxChars: number): string => {
  const distinct = [...new Set(entries)];
  const lines: Array<string> = [];
  let room = maxChars - MORE_CHARS;
  for (const entry of distinct) {
    const line = `- ${clip(redact(entry), ENTRY_CHARS)}`;
    room -= line.length + 1;
    if (room < 0) break;
    lines.push(line);
  }
  return [...lines, ...(distinct.length > lines.length ? [`- and ${distinct.length - lines.length} more`] : [])].join(
    "\n",
  );
};

/** The note's part on the failing check. */
export const failureTextOf = ({ failure, passedSince }: HandoffFacts): string => {
  if (failure === undefined) return "";
  const since =
    passedSince.length > 0
      ? `\nIt may be mended: a goal has since seen ${clip(passedSince.join(", "), ENTRY_CHARS)} pass.`
      : "";
  return `\`\`\`\n${transcriptOf(failure, CHARS.failure - since.length).replaceAll("```", "'''")}\n\`\`\`${since}`;
};

/** The note, in Markdown: redacted, bounded, and saying nothing twice. A part with nothing to say is left out. */
export const noteOf = (facts: HandoffFacts): string => {
  const prompts =
    sectionsOf(facts.said, CHARS.prompts, "Latest request") || clip(redact(facts.summary ?? ""), CHARS.prompts);
  const next = listOf(facts.nextSteps, CHARS.next);

  let said = `${prompts}\n${next}`.replace(/\s+/g, " ");
  const news = (entries: ReadonlyArray<string>, maxChars: number): string => {
    const list = listOf(
      entries.filter((entry) => !said.includes(entry.replace(/[.!;]$/, ""))),
      maxChars,
    );
    said += list;
    return list;
  };
  const files =
    facts.files === undefined ? "Unknown: git could not say." : listOf(facts.files.map(changeLineOf), CHARS.files);

  return Object.entries({
    Task: prompts,
    Fragments: redact(guessedLinesOf(facts.guessed, prompts).join("\n")),
    "The user's standing rules": redact(facts.pins.map((pin) => `- ${pin}`).join("\n")),
    Goal: clip(redact(facts.goal ?? ""), CHARS.goal),
    "Decisions, newest first": news(facts.decisions, CHARS.decisions),
    "Files changed since the last commit": files,
    "Last failing check": failureTextOf(facts),
    "Values that the agent gave": news(facts.values, CHARS.values),
    "Next step": next,
  })
    .filter(([, body]) => body !== "")
    .map(([title, body]) => `## ${title}\n${body}`)
    .join("\n\n");
};
