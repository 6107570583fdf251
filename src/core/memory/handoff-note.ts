import { clip } from "../domain/clip.ts";
import type { CommandOutput } from "../domain/command-output.ts";
import { transcriptOf } from "../readers/history/history.ts";
import { redact } from "../readers/secrets/redact.ts";
import { type ChangedFile, changeLineOf } from "./changed-files.ts";

/** What a note says. Each list has its most important entry first. */
export interface HandoffFacts {
  readonly task: string | undefined;
  readonly latestRequest: string | undefined;
  readonly pins: ReadonlyArray<string>;
  readonly goal: string | undefined;
  readonly decisions: ReadonlyArray<string>;
  /** `undefined` where git cannot say. */
  readonly files: ReadonlyArray<ChangedFile> | undefined;
  readonly failure: CommandOutput | undefined;
  readonly values: ReadonlyArray<string>;
  readonly nextSteps: ReadonlyArray<string>;
}

/** About 1,600 tokens in all. Pins are never cut, and have a limit of their own. */
const CHARS = {
  task: 1_200,
  latest: 500,
  goal: 400,
  decisions: 900,
  files: 700,
  failure: 1_300,
  values: 900,
  next: 600,
};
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

const fenced = (text: string): string => `\`\`\`\n${text.replaceAll("```", "'''")}\n\`\`\``;

/** The note, in Markdown: redacted, bounded, and saying nothing twice. A part with nothing to say is left out. */
export const noteOf = (facts: HandoffFacts): string => {
  const prose = (text: string | undefined, maxChars: number): string => clip(redact(text ?? ""), maxChars);
  const task = prose(facts.task, CHARS.task);
  const latest = prose(facts.latestRequest, CHARS.latest);
  const pins = redact(facts.pins.map((pin) => `- ${pin}`).join("\n"));
  const next = listOf(facts.nextSteps, CHARS.next);

  let said = [task, latest, pins, next].join("\n").replace(/\s+/g, " ");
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
    Task: task,
    "Latest request": latest,
    "The user's standing rules": pins,
    Goal: prose(facts.goal, CHARS.goal),
    "Decisions, newest first": news(facts.decisions, CHARS.decisions),
    "Files changed since the last commit": files,
    "Last failing check": facts.failure ? fenced(transcriptOf(facts.failure, CHARS.failure)) : "",
    "Exact values": news(facts.values, CHARS.values),
    "Next step": next,
  })
    .filter(([, body]) => body !== "")
    .map(([title, body]) => `## ${title}\n${body}`)
    .join("\n\n");
};
