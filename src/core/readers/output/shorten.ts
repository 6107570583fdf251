import type { CommandOutput } from "../../domain/command-output.ts";
import { isError, isLibrary, isWarning } from "./alarm.ts";
import { type Compression, type CompressOptions, closingNote, compress } from "./compress.ts";
import { linesOf, wellFormed } from "./line.ts";

// A test's or a compiler's own verdict, which outranks a log line that merely says "error".
const VERDICT =
  /^\s*(?:E {3}|_{3} |● |not ok |[✗✘✕✖×] |(?:--- )?FAIL|panic:|thread .{0,200} panicked|error(?:\[\w+\])?:|[\w.]{0,80}(?:Error|Exception)\b)|[:-] (?:fatal )?error\b|\bFAILED\b|\bFATAL\b|\b[1-9]\d{0,8} failed\b|undefined reference/;
const DETAIL = /^\s*(?:[-+>] |at |❯ |--> |File "|Expected|Received|left:|right:|\[same at )|^\s*\S{1,300}\.\w{1,6}:\d/;

/** How far below a failure its message, values and frames are looked for. */
const DETAIL_LINES = 12;
const END_LINES = 3;
const GAP = "[…]";

/** Lower ranks are kept first. */
const RANK = { end: 0, verdict: 1, detail: 2, error: 2, near: 4, warning: 6, other: 9 };

/** A long line keeps its start, and the part around its first sign of failure. */
const clipped = (text: string, maxChars: number): string => {
  if (text.length <= maxChars) return text;
  const half = Math.floor(maxChars / 2) - 1;
  const sign = text.slice(half).search(/error|fail|fatal|panic|exception/i);
  const from = sign < 0 ? text.length - half : Math.min(half + Math.max(0, sign - 20), text.length - half);
  return `${text.slice(0, half)}…${text.slice(from, from + half)}${from + half < text.length ? "…" : ""}`;
};

/** Each line's rank. A line like many before it ranks lower each time, so that noise cannot crowd out a rare failure. */
const ranksOf = (rows: readonly string[]): number[] => {
  const seen = new Map<string, number>();
  const crowding = (row: string): number => {
    const shape = (row.match(/\b[A-Za-z]{2,}\b/g) ?? []).slice(0, 3).join(" ");
    const count = seen.get(shape) ?? 0;
    seen.set(shape, count + 1);
    return Math.log2(count + 1);
  };
  let failure = { index: Number.NEGATIVE_INFINITY, penalty: 0 };
  return rows.map((row, index) => {
    const isNear = index - failure.index <= DETAIL_LINES;
    let rank: number;
    if (VERDICT.test(row) || isError(row)) {
      rank = (VERDICT.test(row) ? RANK.verdict : RANK.error) + crowding(row);
      failure = { index, penalty: rank - RANK.verdict };
    } else if (isWarning(row)) rank = RANK.warning + crowding(row);
    else if (isNear && DETAIL.test(row) && !isLibrary(row)) rank = RANK.detail + failure.penalty;
    else if (index - failure.index <= 2) rank = RANK.near + failure.penalty + crowding(row);
    else rank = RANK.other + crowding(row);
    const fromEnd = rows.length - 1 - index;
    return fromEnd < END_LINES ? Math.min(rank, RANK.end + fromEnd * RANK.detail) : rank;
  });
};

/** The best rows that fit, in their own order, with a mark at each gap. */
const pick = (rows: readonly string[], maxChars: number): { text: string; count: number } => {
  const ranks = ranksOf(rows);
  // Among equals, the first failures and the last ones say the most.
  const depth = (index: number): number => Math.min(index, rows.length - 1 - index);
  const order = [...rows.keys()].sort((a, b) => (ranks[a] ?? 0) - (ranks[b] ?? 0) || depth(a) - depth(b));
  const picked = new Set<number>();
  let room = maxChars - GAP.length - 1;
  for (const index of order) {
    const neighbours = Number(picked.has(index - 1)) + Number(picked.has(index + 1));
    const cost = (rows[index] ?? "").length + 1 + (1 - neighbours) * (GAP.length + 1);
    if (cost > room) continue;
    picked.add(index);
    room -= cost;
  }
  const shown = rows.flatMap((row, index) =>
    picked.has(index) ? [row] : index === 0 || picked.has(index - 1) ? [GAP] : [],
  );
  return { text: shown.join("\n"), count: picked.size };
};

/**
 * An output in at most `maxChars` characters, whatever it holds. It is compressed where that is enough. Where it is
 * not, facts have to go: failures and the end stay longest, and the closing note says that lines are missing.
 */
export const shorten = (
  input: CommandOutput & CompressOptions,
  maxChars: number,
  { text, outcome }: Compression = compress(input),
): string => {
  if (text.length <= maxChars) return text;

  const maxLineChars = Math.min(600, Math.max(40, Math.floor(maxChars / 4)));
  const rows = linesOf(text)
    .filter((line) => line.fate !== "cut" && line.text !== "")
    .map((line) => clipped(line.shown, maxLineChars));
  if (outcome === "compressed") rows.pop();
  const noteOf = (count: number): string =>
    closingNote(input.exitCode, `${count} of ${rows.length} lines to fit, which may include failures`, input.savedAt);
  const room = maxChars - noteOf(rows.length).length - 1;
  if (room < maxLineChars)
    return wellFormed((rows.findLast(isError) ?? rows.at(-1) ?? "").slice(0, Math.max(0, maxChars)));
  const picked = pick(rows, room);
  return wellFormed(`${picked.text}\n${noteOf(rows.length - picked.count)}`);
};
