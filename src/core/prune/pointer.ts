import { countOf } from "../domain/count.ts";
import { hashOf } from "../domain/hash.ts";
import { savedNameOf } from "../readers/output/saved-name.ts";
import type { Cut, History, Piece } from "./history.ts";

/** A text's file is named by what it holds, so two threads or two batches never write different texts to one name. */
export const fileNameOf = ({ id, text = id, extension = "txt" }: Pick<Piece, "id" | "text" | "extension">): string =>
  savedNameOf(hashOf(text)).replace(/txt$/, extension);

/** The call stands beside its pointer, so the pointer need not name it. */
export const cutOf = ({ id, kind, chars }: Piece, path: string): Cut => {
  const what = kind === "image" ? kind : `${kind}, ${countOf(chars)} chars`;
  return { id, chars, path, pointer: `[trimtab pruned ${what}: ${path}]` };
};

/** `where` is the place in an earlier result, such as `lines 3-40 of Read src/app.ts`. */
export const gapOf = (lines: number, where: string): string => `[trimtab: ${lines} lines as above in ${where}]`;

/** Ends a result that has gaps. The file keeps it whole, whatever becomes of the pieces that it leans on. */
export const gapsNoteOf = (leansOn: ReadonlyArray<string>, path: string): string =>
  `[trimtab left out repeats of ${leansOn.join(" ")}. Whole result: ${path}]`;

// [trimtab left out repeats of toolu_01 toolu_02/content. Whole result: /saved/trimtab-0123456789.txt]
const GAPS_NOTE = /^\[trimtab left out repeats of (.+?)\. Whole result: (.+)\]$/;

export const leaningOf = (text: string): Pick<Piece, "leansOn" | "wholeAt"> => {
  const [, ids, wholeAt] = GAPS_NOTE.exec(text.slice(text.lastIndexOf("\n") + 1)) ?? [];
  return ids === undefined ? {} : { leansOn: ids.split(" "), wholeAt };
};

// A model may imitate a pointer as well as copy one, so the opening is enough.
// [trimtab pruned input, 4,210 chars    [trimtab pruned image: /    [trimtab: 38 lines as above
const POINTER = /\[trimtab(?: pruned (?:\w+, \d|image: \/)|: \d+ lines as above)[^\]"\\]*/g;

/** What an agent was last sent, if that is known. */
export type Seen = { readonly history: History; readonly isPruned: boolean } | undefined;

/** It is mere text if a file or a command showed it, or if it names no saved file and the agent has none to imitate. */
const isMereText = (held: string, seen: Seen): boolean =>
  seen !== undefined &&
  (seen.history.some(({ kind, wholeAt, text }) => kind === "result" && !wholeAt && text?.includes(held)) ||
    !(seen.isPruned || savedNameIn(held) || seen.history.some(({ wholeAt }) => wholeAt)));

/** Why a call must not run, if its input holds a pointer where the text itself belongs. */
export const pointerRefusalOf = (input: unknown, seen?: () => Seen): string | undefined =>
  JSON.stringify(input)
    ?.match(POINTER)
    ?.some((held) => !isMereText(held, seen?.()))
    ? "This call was not run: its input holds a trimtab pointer, which only stands in for text that was left out of " +
      "the conversation. Read the file that the pointer names if you need that text, then call again with the real text."
    : undefined;

// cat /saved/trimtab-0123456789.txt
const SAVED_NAME = /trimtab-[\da-f]{10}\.[a-z]{3,4}/;

export const savedNameIn = (text: string): string | undefined => SAVED_NAME.exec(text)?.[0];
