import { isError } from "./alarm.ts";
import {
  type CompressInput,
  type Compression,
  closingNote,
  compress,
  compressed,
  intentFor,
  packed,
  unchanged,
  wantedBy,
} from "./compress.ts";
import { stemmed } from "./flood.ts";
import { linesOf, wellFormed } from "./line.ts";
import { pick } from "./pick.ts";
import { NOT_RUN, rowsOf, type Tidied, textOf, tidy } from "./tidy.ts";
import { verbatimOf } from "./verbatim.ts";

/** A long line keeps its start, and the part around its first sign of failure. */
const clipped = (text: string, maxChars: number): string => {
  if (text.length <= maxChars) return text;
  const half = Math.floor(maxChars / 2) - 1;
  const sign = text.slice(half).search(/error|fail|fatal|panic|exception/i);
  const from = sign < 0 ? text.length - half : Math.min(half + Math.max(0, sign - 20), text.length - half);
  return `${text.slice(0, half)}…${text.slice(from, from + half)}${from + half < text.length ? "…" : ""}`;
};

const tidiedOf = (input: CompressInput): Tidied => {
  const { output } = input;
  const intent = intentFor(input, true);
  const verbatim = verbatimOf(output, intent, input.wholeCommands ?? []);
  const tidied = verbatim ? undefined : tidy(output, intent, wantedBy(input));
  if (tidied && tidied.guard.verdict !== "rejected") return tidied;
  const text = verbatim === "too-large" ? stemmed(output) : output;
  return { rows: rowsOf(linesOf(text)), formats: [], guard: NOT_RUN, leftOut: [] };
};

/**
 * An output in at most `maxChars` characters, whatever it holds. Its noise goes first. Where that is not enough, facts
 * have to go: failures, rare lines and the end stay longest, and the closing note says that lines are missing.
 */
export const fit = (input: CompressInput, maxChars: number): Compression => {
  if (input.output.length <= maxChars) return compress({ ...input, isShownWhole: true });
  const tidied = tidiedOf(input);
  const whole = compressed(input, textOf(tidied.rows), tidied);
  if (whole.outChars <= maxChars) return whole;

  const maxLineChars = Math.min(600, Math.max(40, Math.floor(maxChars / 4)));
  const rows = packed(tidied.rows).map((row) => ({ ...row, text: clipped(row.text, maxLineChars) }));
  const summaryOf = (count: number): string => `${count} of ${rows.length} lines to fit, which may include failures`;
  const room = maxChars - closingNote(input, summaryOf(rows.length)).length - 2;
  if (room < maxLineChars) {
    const last = rows.findLast(({ text }) => isError(text)) ?? rows.at(-1);
    return {
      ...unchanged(input.output, "no-gain"),
      text: wellFormed(last?.text.slice(0, Math.max(0, maxChars)) ?? ""),
    };
  }
  const picked = pick(rows, { room, keepsFacts: false, isWanted: wantedBy(input) });
  const formats = [...tidied.formats, "fit"];
  return compressed(input, wellFormed(picked.text), { ...tidied, formats }, summaryOf(picked.leftOut));
};

export const shorten = (input: CompressInput, maxChars: number): string => fit(input, maxChars).text;
