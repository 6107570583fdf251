import { withoutPasted } from "./pasted.ts";
import { firstWordOf, isOrderVerb } from "./words.ts";

export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Sentence extends Span {
  /** Lower case, with straight apostrophes and with quotations filled in, at the length of its span. */
  readonly plain: string;
  readonly isListItem: boolean;
  /** The sentence before it on its line. */
  readonly previous: Sentence | undefined;
}

/** A request, taken apart once. Every span is a span of `typed`. */
export interface Reading {
  readonly text: string;
  /** `text` without what was pasted, and with single spaces. */
  readonly typed: string;
  readonly hasPaste: boolean;
  /** Code spans and quotations, marks included. */
  readonly quotes: ReadonlyArray<Span>;
  readonly sentences: ReadonlyArray<Sentence>;
  /** A span as it stands in `text`. */
  readonly originalOf: (span: Span) => string;
}

/** An apostrophe opens a quotation only at the start of a word, and closes one only at the end of a word. */
const QUOTE =
  /(?<![a-z]n)`[^`\n]{1,400}`|(?<=run)`[^`\n]{1,400}`|(?<!\d)"[^"\n]{1,400}"|[“„][^“”\n]{1,400}[”“]|«[^«»\n]{1,400}»|「[^「」\n]{1,400}」|(?<![\p{L}\p{N}])['‘](?:[^'‘’\n]|(?<=\p{L})['’](?=\p{L})){1,200}['’](?![\p{L}\p{N}])/giu;

const LIST_MARK = /^\s*(?:[-*+•–·]|\(?(?:\d{1,3}|[a-z])[.)])\s+(?:\[[ x]\]\s+)?/;
/** A closing mark, or the space before the next item of a list on one line: "1) this 2) that". */
const SENTENCE_END =
  /(?<!\b(?:e\.g|i\.e|vs|etc|approx|incl|cf)|\s|\/\.\.)[.!?;](?=[\s*_)]|$)|\s[!?;](?=\s|$)|[。！？；]| (?=\(?\d\) \p{L})(?<!\([^)]{0,200})/gu;
const DANGLING_END = /(?:,|\b(?:the|an?|of|to|in|under|and|or|with|without|for|from|any|not|never|that))$/;

/** Editors wrap at 72 columns or more; a shorter line was ended on purpose. */
const WRAPPED_LINE_CHARS = 60;

const lowerCaseOf = (text: string): string => text.replaceAll("İ", "I").toLowerCase();

function plainOf(typed: string): string {
  const isWhollyQuoted = (quote: string): boolean => quote.length >= length && !quote.startsWith("`");
  const { length } = typed.trim();
  const filled = typed.replace(QUOTE, (quote) =>
    isWhollyQuoted(quote) ? ` ${quote.slice(1, -1)} ` : "_".repeat(quote.length),
  );
  return lowerCaseOf(filled).replace(/[’‘ʼ´`′]/g, "'");
}

function continues(previous: string, line: string, typedLine: string): boolean {
  if (previous === "" || line.trim() === "" || LIST_MARK.test(line)) return false;
  if (DANGLING_END.test(previous.slice(-12))) return true;
  const isWrapped = previous.length >= WRAPPED_LINE_CHARS && !/[.!?:]$/.test(previous) && /^\s*\p{Ll}/u.test(typedLine);
  return isWrapped && !isOrderVerb(firstWordOf(line));
}

/** The lines of the text, with those that an editor wrapped joined again. */
function linesOf(plain: string, typed: string): ReadonlyArray<Span> {
  const lines: Array<Span> = [];
  let start = 0;
  let previous = "";
  for (const line of plain.split("\n")) {
    const end = start + line.length;
    const joined = continues(previous, line, typed.slice(start, end)) ? lines.pop() : undefined;
    lines.push({ start: joined?.start ?? start, end });
    previous = line.trimEnd();
    start = end + 1;
  }
  return lines;
}

function sentencesOf(plain: string, line: Span): ReadonlyArray<Sentence> {
  const body = plain.slice(line.start, line.end).replaceAll("\n", " ");
  const mark = LIST_MARK.exec(body)?.[0].length ?? 0;
  const ends = [...body.slice(mark).matchAll(SENTENCE_END)].map((end) => mark + end.index + end[0].length);
  const sentences: Array<Sentence> = [];
  let from = mark;
  for (const to of [...ends, body.length]) {
    const piece = body.slice(from, to);
    const start = line.start + to - piece.trimStart().length;
    const trimmed = piece.trim();
    if (trimmed !== "")
      sentences.push({
        start,
        end: start + trimmed.length,
        plain: trimmed,
        isListItem: mark > 0,
        previous: sentences.at(-1),
      });
    from = to;
  }
  return sentences;
}

/** The text with each run of white space as a space, a line break or an empty line, and where each character was. */
function tidied(text: string): { readonly typed: string; readonly offsets: Uint32Array } {
  const offsets = new Uint32Array(text.length);
  let typed = "";
  for (const { 0: run, index } of text.matchAll(/[\s\u200B]+|[^\s\u200B]+/g)) {
    const breaks = run.split(/\r\n?|\n/, 3).length - 1;
    const kept = /^[\s\u200B]/.test(run) ? "\n".repeat(breaks) || " " : run;
    for (let at = 0; at < kept.length; at++) offsets[typed.length + at] = index + at;
    typed += kept;
  }
  return { typed, offsets };
}

export function readingOf(text: string): Reading {
  const unpasted = withoutPasted(text);
  const { typed, offsets } = tidied(unpasted);
  const plain = plainOf(typed);
  return {
    text,
    typed,
    hasPaste: unpasted !== text,
    quotes: [...typed.matchAll(QUOTE)].map((quote) => ({ start: quote.index, end: quote.index + quote[0].length })),
    sentences: linesOf(plain, typed).flatMap((line) => sentencesOf(plain, line)),
    originalOf: ({ start, end }) => (end > start ? text.slice(offsets[start], (offsets[end - 1] ?? 0) + 1) : ""),
  };
}
