import { clip } from "../domain/clip.ts";

/** Longer lines are minified or generated, and would take a file's whole share. */
const MAX_LINE_CHARS = 240;
const GAP = "[…]";

/** `parseRow`, `parse_row`, `parse(` or a code span: a name, as opposed to a word of prose. */
const NAME = /(?<![\w$])(?:[a-z$]{1,40}[A-Z_][\w$]{1,60}|[A-Z][\w$]{1,40}[A-Z_][\w$]{1,60}|\w{3,60}(?=[(`]))/g;
const MAX_NAMES = 20;
/** A name that is on more lines than this points nowhere. */
const MAX_USES = 8;
/** What follows a line, such as a function's body, says more than what precedes it. */
const BEFORE_WEIGHT = 2;

/** The indexes of the lines that `focus` points at: as `name.ts:42` or `name.py", line 42`, or by a name on them. */
const anchorsOf = (lines: ReadonlyArray<string>, fileName: string, focus: string): ReadonlySet<number> => {
  const cited = focus
    .split(fileName)
    .slice(1)
    .flatMap((after) => /^(?::|\(|", line )(\d{1,7})/.exec(after)?.[1] ?? [])
    .map((line) => Number(line) - 1);
  const named = [...new Set(focus.match(NAME))].slice(0, MAX_NAMES).flatMap((name) => {
    const uses = lines.flatMap((line, index) => (line.includes(name) ? [index] : []));
    return uses.length <= MAX_USES ? uses : [];
  });
  return new Set([...cited, ...named]);
};

const distancesOf = (count: number, anchors: ReadonlySet<number>): ReadonlyArray<number> => {
  const distances: Array<number> = [];
  let distance = count;
  for (let index = 0; index < count; index++) {
    distance = anchors.has(index) ? 0 : distance + 1;
    distances.push(distance);
  }
  return distances
    .toReversed()
    .map((afterAnchor) => {
      distance = Math.min(afterAnchor, distance + BEFORE_WEIGHT);
      return distance;
    })
    .reverse();
};

export interface SourceFile {
  readonly path: string;
  readonly text: string;
  /** The first and last line that the caller asked for, from 1. */
  readonly range?: readonly [number, number] | undefined;
}

/** A file's numbered lines in at most `maxChars`: all of them, else those around what `focus` names, else its start. */
export const excerptOf = ({ path, text, range }: SourceFile, focus: string, maxChars: number): string => {
  const lines = text.trimEnd().split(/\r\n?|\n/);
  const [first, last] = range ?? [1, lines.length];
  if (first > lines.length) return `(the file ends at line ${lines.length})`.slice(0, Math.max(0, maxChars));

  const distances = distancesOf(lines.length, anchorsOf(lines, path.slice(path.lastIndexOf("/") + 1), focus));
  const wanted = [...lines.keys()].slice(first - 1, last);
  const rows = new Map<number, string>();
  let room = maxChars - GAP.length - 1;
  for (const index of wanted.toSorted((a, b) => (distances[a] ?? 0) - (distances[b] ?? 0))) {
    const row = `${index + 1} ${clip(lines[index] ?? "", MAX_LINE_CHARS)}`;
    const newGaps = 1 - Number(rows.has(index - 1)) - Number(rows.has(index + 1));
    room -= row.length + 1 + newGaps * (GAP.length + 1);
    if (room < 0) break;
    rows.set(index, row);
  }
  if (rows.size === 0) return "";
  return wanted.flatMap((index, at) => rows.get(index) ?? (at === 0 || rows.has(index - 1) ? GAP : [])).join("\n");
};
