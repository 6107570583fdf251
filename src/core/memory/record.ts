import { clip } from "../domain/clip.ts";
import { type Chain, type ChainTurn, fitting, summaryOf } from "./chain.ts";
import { type ChangedFile, changeLineOf } from "./changed-files.ts";
import { pinsBlockOf } from "./pins-block.ts";
import intro from "./record-intro.md";

/** A record at every limit is about 7,000 tokens, and a usual one is under 1,000. */
const BUDGET = { detailedTurns: 2, olderChars: 3000, pinChars: 6000, fileChars: 1500, checkChars: 2000 };

export interface MemoryRecord {
  /** Empty for a chain with no turns. */
  readonly text: string;
  /** How many pins found no room. Standing rules always do. */
  readonly lostPins: number;
}

const sectionOf = (title: string, lines: ReadonlyArray<string>): ReadonlyArray<string> =>
  lines.length === 0 ? [] : [[`## ${title}`, ...lines].join("\n")];

const andMore = (shown: ReadonlyArray<string>, all: number, noun: string): ReadonlyArray<string> =>
  shown.length < all ? [...shown, `(${all - shown.length} more ${noun} left out)`] : shown;

/** The newest lines that fit, in their order. */
const newest = (lines: ReadonlyArray<string>, maxChars: number): ReadonlyArray<string> =>
  fitting(lines.toReversed(), maxChars).toReversed();

const detailOf = ({ number, request, answer, commands, cutShort }: ChainTurn): ReadonlyArray<string> =>
  sectionOf(`Turn ${number}`, [
    `User: ${number === 1 ? "the task above" : request}`,
    ...commands.map((command) => `Ran: ${command}`),
    ...(answer === "" ? [] : [`Agent: ${answer}`]),
    ...(cutShort === undefined ? [] : [`It was cut short (${cutShort}), so its work may be half done.`]),
  ]);

/** Each pin that the rest of the record does not show, once, with the last turn that held it. */
const unshownPinsOf = (turns: ReadonlyArray<ChainTurn>, shown: string): ReadonlyArray<string> => {
  const turnOfPin = new Map<string, number>();
  for (const { number, pins, request, intent } of turns) {
    const words = [request, intent].find((text) => shown.includes(text)) ?? "";
    for (const pin of pins) {
      turnOfPin.delete(pin);
      if (!words.includes(pin)) turnOfPin.set(pin, number);
    }
  }
  return [...turnOfPin].map(([pin, number]) => `${number}. ${pin}`);
};

/** What a fresh thread is told in place of the chain's history. Its size has a bound, however long the chain is. */
export const recordOf = (chain: Chain, changed: ReadonlyArray<ChangedFile> = []): MemoryRecord => {
  const { turns, rules, lastCheck } = chain;
  const [first] = turns;
  if (first === undefined) return { text: "", lostPins: 0 };
  const recent = turns.slice(-BUDGET.detailedTurns);
  const older = turns.slice(0, -BUDGET.detailedTurns).map((turn) => `${turn.number}. ${summaryOf(turn)}`);
  const story = [
    ...sectionOf("Task", [first.request]),
    ...sectionOf("Older turns", andMore(newest(older, BUDGET.olderChars), (recent[0]?.number ?? 1) - 1, "turns")),
    ...recent.flatMap(detailOf),
  ];
  const pins = unshownPinsOf(turns, story.join("\n"));
  const keptPins = newest(pins, BUDGET.pinChars);
  const files = fitting(changed.map(changeLineOf), BUDGET.fileChars);
  const body = [
    intro.trim(),
    ...story,
    ...sectionOf("The user's exact words, by turn", andMore(keptPins, pins.length, "pins")),
    ...sectionOf("Files changed since the last commit", andMore(files, changed.length, "files")),
    ...sectionOf("Last check", lastCheck === undefined ? [] : [clip(lastCheck, BUDGET.checkChars)]),
  ];
  // An answer or a check's output must not be able to close the tag, and pass for the user's request.
  const inside = body.join("\n\n").replace(/<(?=\/?trimtab-)/gi, "&lt;");
  const text = [`<trimtab-memory>\n${inside}\n</trimtab-memory>`, pinsBlockOf(rules)].filter(Boolean).join("\n");
  return { text, lostPins: pins.length - keptPins.length };
};
