import { isRandom, MARK, type Span } from "./secret.ts";

const ARMOUR = /-{4,5} ?(BEGIN|END) ([A-Z\d ]{1,40}?) ?-{4,5}/g;

/** An 8,192-bit key with a line number before each line is shorter. */
const MAX_KEY_CHARS = 12_000;

/** Base 64 that ends a line, after whatever `cat -n`, grep or a diff put before it. */
const PAYLOAD = /(?<![A-Za-z\d+/=])[A-Za-z\d+/=]+(?=(?:\\r|["',;\s]){0,4}$)/;
const HEADER = /(?:Proc-Type|DEK-Info|Version|Comment): /;

interface Line {
  readonly span: Span | undefined;
  readonly payload: string;
  readonly text: string;
}

/** Lines, whether they end in a newline or, inside a JSON string, in `\n`. */
const linesOf = (text: string, offset: number): ReadonlyArray<Line> =>
  [...text.replaceAll("\\n", "\n\n").matchAll(/[^\n]+/g)].map((line) => {
    const found = PAYLOAD.exec(line[0]);
    const start = offset + line.index + (found?.index ?? 0);
    return { span: found ? [start, start + found[0].length] : undefined, payload: found?.[0] ?? "", text: line[0] };
  });

/** The lines of a key that was cut, read from its one remaining end. The line at either end may be short. */
const bodyOf = (lines: ReadonlyArray<Line>): ReadonlyArray<Span> => {
  const filled = lines.filter(({ text }) => /[A-Za-z]/.test(text) && !HEADER.test(text));
  const isBody = ({ payload, text }: Line): boolean =>
    payload.length >= 40 ||
    isRandom(payload) ||
    (payload.length >= 4 && (payload.endsWith("=") || payload === text.trim()));
  const end = filled.findIndex((line) => !isBody(line));
  return filled.slice(0, end < 0 ? undefined : end).flatMap(({ span }) => (span ? [span] : []));
};

/** Three lines in a row of the width that PEM or OpenSSH writes: a key that has lost both of its ends. */
const BARE_BODY =
  /(?<![A-Za-z\d+/])(?:[A-Za-z\d+/]{64}(?:[A-Za-z\d+/]{6})?\r?\n){2,200}[A-Za-z\d+/]{64,70}(?:\r?\n[A-Za-z\d+/]{1,68}=)?/g;

const bareBodiesIn = (text: string, offset: number): ReadonlyArray<Span> =>
  [...text.matchAll(BARE_BODY)]
    .filter(([body]) => /[g-z]/.test(body) && /[G-Z]/.test(body))
    .map((body) => [offset + body.index, offset + body.index + body[0].length]);

const isPrivate = (armour: RegExpMatchArray | undefined, end: "BEGIN" | "END"): boolean =>
  armour?.[1] === end && /PRIVATE|Static key/i.test(armour[2] ?? "");

/** Code that only names the armour lines has brackets or quotes between them, and no key. */
const isKey = (between: string): boolean =>
  between.length <= MAX_KEY_CHARS &&
  /[A-Za-z]{2}/.test(between.replace(MARK, "")) &&
  (/[A-Za-z\d+/]{60}/.test(between) || !/[(){};`]| = |["'],|["'] ?\+ ?\w/.test(between));

/** What stands between a private key's armour lines, also when a cut took one of them or both. */
export const keyBodiesIn = (text: string): ReadonlyArray<Span> => {
  const armours = [...text.matchAll(ARMOUR)];
  return [undefined, ...armours].flatMap((before, at): ReadonlyArray<Span> => {
    const after = armours[at];
    const start = before ? before.index + before[0].length : 0;
    const between = text.slice(start, after?.index);
    const [opens, closes] = [isPrivate(before, "BEGIN"), isPrivate(after, "END")];
    if (opens && closes && isKey(between)) {
      return [[start + between.length - between.trimStart().length, start + between.trimEnd().length]];
    }
    const isPublic = before?.[1] === "BEGIN" && after?.[1] === "END" && !opens && !closes;
    const tail = Math.max(0, between.length - MAX_KEY_CHARS);
    return [
      ...(opens ? bodyOf(linesOf(between.slice(0, MAX_KEY_CHARS), start)) : []),
      ...(closes ? bodyOf(linesOf(between.slice(tail), start + tail).toReversed()) : []),
      ...(isPublic ? [] : bareBodiesIn(between, start)),
    ];
  });
};
