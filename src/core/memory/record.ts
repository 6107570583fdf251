import { clip } from "../domain/clip.ts";
import { gapLinesOf, inertOf, type Said, typedOf, within } from "../readers/request/said.ts";
import { redact } from "../readers/secrets/redact.ts";
import { type Chain, type ChainTurn, endOf, saidOf } from "./chain.ts";
import { type ChangedFile, changeLineOf } from "./changed-files.ts";
import { guessedLinesOf } from "./prompts-block.ts";
import reading from "./prompts-reading.md";
import intro from "./record-intro.md";

/** A record at every limit is about 6,000 tokens, and a usual one is under 1,000. */
const BUDGET = { promptChars: 10_000, detailedTurns: 2, olderChars: 3000, fileChars: 1500, checkChars: 2000 };

export interface MemoryRecord {
  /** Empty for a chain with no turns. */
  readonly text: string;
  /** How many of the user's prompts found no room. */
  readonly lostPrompts: number;
}

const sectionOf = (title: string, lines: ReadonlyArray<string>): ReadonlyArray<string> =>
  lines.length === 0 ? [] : [[`## ${title}`, ...lines].join("\n")];

/** The texts that find room, first come first served. None is cut. */
const fitting = (texts: ReadonlyArray<string>, maxChars: number): ReadonlyArray<string> => {
  let room = maxChars;
  return texts.filter((text) => {
    room -= text.length;
    return room >= 0;
  });
};

const detailOf = ({ answer, commands, cutShort }: ChainTurn): ReadonlyArray<string> => [
  ...commands.map((command) => `Ran: ${command}`),
  ...(answer === "" ? [] : [`Agent: ${answer}`]),
  ...(cutShort === undefined ? [] : [`It was cut short (${cutShort}), so its work may be half done.`]),
];

/** What the agent did in each turn: in detail for the last ones, and in a line for as many others as fit. */
const repliesOf = (turns: ReadonlyArray<ChainTurn>): ReadonlyMap<number, ReadonlyArray<string>> => {
  const older = turns.slice(0, -BUDGET.detailedTurns).toReversed();
  const lines = fitting(
    older.map((turn) => `Agent: ${endOf(turn)}`),
    BUDGET.olderChars,
  );
  return new Map([
    ...older.map(({ number }, at) => [number, lines.slice(at, at + 1)] as const),
    ...turns.slice(-BUDGET.detailedTurns).map((turn) => [turn.number, detailOf(turn)] as const),
  ]);
};

/** What a fresh thread is told in place of the chain's history. Its size has a bound, however long the chain is. */
export const recordOf = (chain: Chain, changed: ReadonlyArray<ChangedFile> = []): MemoryRecord => {
  const { turns, guessed, lastCheck } = chain;
  if (turns.length === 0) return { text: "", lostPrompts: 0 };
  const said = within(saidOf(chain), BUDGET.promptChars);
  const replies = repliesOf(turns.filter((turn) => said.some(({ number }) => number === turn.number)));
  // An answer or a check's output must not be able to close a tag, or pass for the user's words.
  const story = said.flatMap(({ number, text }, at) => [
    ...gapLinesOf(number, said[at - 1]?.number ?? 0),
    typedOf(text),
    ...(replies.get(number) ?? []).map(inertOf),
  ]);
  const files = fitting(changed.map(changeLineOf), BUDGET.fileChars);
  const more = files.length < changed.length ? [`(${changed.length - files.length} more files left out)`] : [];
  const body = [
    `${intro.trim()} ${reading.trim()}`,
    ...sectionOf("Fragments", guessedLinesOf(guessed, story.join("\n"))),
    ...sectionOf("Turns", story),
    ...sectionOf("Files changed since the last commit", [...files, ...more].map(inertOf)),
    ...sectionOf("Last check", lastCheck === undefined ? [] : [inertOf(clip(lastCheck, BUDGET.checkChars))]),
  ];
  return {
    text: `<trimtab-memory>\n${body.join("\n\n")}\n</trimtab-memory>`,
    lostPrompts: (turns.at(-1)?.number ?? 0) - said.length,
  };
};

/** The chain's prompts as an advisor is told them. It may be another provider's model, so they are redacted. */
export const wordsForAdvisorOf = (chain: Chain): { said: Said; background: string; pins: ReadonlyArray<string> } => {
  const said = saidOf(chain).map(({ number, text }) => ({ number, text: redact(text) }));
  return {
    said,
    background: guessedLinesOf(chain.guessed, said.map(({ text }) => text).join("\n")).join("\n"),
    pins: [],
  };
};
