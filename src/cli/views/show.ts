import { stripVTControlCharacters } from "node:util";
import { type CutRecord, sizesOf } from "../../core/thread/cuts.ts";
import type { Colours } from "../output.ts";
import { tableOf } from "./table.ts";

/** A tool's output may hold codes that a terminal would obey. */
export const harmlessOf = (text: string): string => stripVTControlCharacters(text).replace(/(?![\n\t])\p{Cc}/gu, "");

export const cutsTextOf = (cuts: ReadonlyArray<CutRecord>): string =>
  tableOf(
    cuts.map((cut) => [`${cut.number}`, cut.label, sizesOf(cut)]),
    "rlr",
  );

const linesOf = (text: string): ReadonlyArray<string> => (text === "" ? [] : text.replace(/\n$/, "").split("\n"));

/** Colours and trailing space are taken off a line that is kept, and that is no loss to show. */
const keyOf = (line: string): string => harmlessOf(line).trimEnd();

/**
 * The original's lines, each marked as read or left out, and then what the model read that the original lacks. A cut
 * may reorder lines, so they are counted and not aligned, which also takes no time for a long output.
 */
export const diffOf = (original: string, shown: string, { red, green }: Colours): string => {
  const unmatched = new Map<string, number>();
  const take = (line: string): boolean => {
    const left = unmatched.get(keyOf(line)) ?? 0;
    if (left > 0) unmatched.set(keyOf(line), left - 1);
    return left > 0;
  };
  for (const key of linesOf(shown).map(keyOf)) unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
  const marked = linesOf(original).map((line) => (take(line) ? `  ${line}` : red(`- ${line}`)));
  const added = linesOf(shown).flatMap((line) => (take(line) ? [green(`+ ${line}`)] : []));
  return `${[...marked, ...added].join("\n")}\n`;
};
