// The guard's reading of an output. It shares no parser and no pattern with the formats, so that a mistake of
// theirs is not repeated here, and it knows kinds of statement rather than tools.
import { PLACED, type Row, unfold } from "./unfold.ts";

/** Each fact in a normal form, with the first line that states it. */
export type Facts = ReadonlyMap<string, string>;

const VERDICT =
  /^[\s[(>#-]*(?:(?:ERROR|FAIL|FAILED|FATAL|PANIC|CRITICAL|WARN|WARNING)\b|(?:[Ee]rror|[Ww]arning|[Ff]atal|panic)[:[]|not ok\b|[✗✘✕✖×] |● (?!Console$)|[\w.]{0,80}(?:Error|Exception)(?::| \[))/;
const TROUBLE =
  /(?:^|[\t[(|=:"]|(?:^|[^0]|\w0) )(?:error|failed|failure|fatal|panic|panicked|critical|warn|warning|exception|denied|refused|cannot|unable to|not found|no such file|timed out|killed|aborted|segmentation fault|out of memory|undefined reference)(?!: (?:0|null|none|false)\b)(?:$|[\s\]):,!|"]|\.$)/i;
const SUCCESS =
  /^\s*(?:[✓✔√↓▶] |ok \d|--- PASS|=== [A-Z]+ |# Subtest:|PASS(?:ED)? |\[gw\d+\].{0,9} PASSED )|(?: PASSED(?: +\[[ \d%/]+\])?|\.\.\. ok)$/;
const TOTAL = /\b[1-9]\d* (?:passed|failed|passing|failing|errors?|problems?|newly installed)\b|^[#ℹ] (?:pass|fail) \d/;
const COMPARISON =
  /^(?:E {3,}(?!\+ +(?:where|and) <|Omitting |Use -v|Full diff|.\.{3}$)\S|\s*(?:Expected|Received|left|right):)/;
const FRAME = /^(?:\s+(?:at|❯|-->) |\t|\s+File "|\s+[^\s|]+(?: \S+)? \(\S+:\d+:\d+\)$)/;
const FRAME_PLACE = /([^\s("]{1,300}\.\w{1,6})(?::|", line )(\d+)/;
const NOT_THE_PROJECT =
  /node_modules|node:|\(internal|-packages|lib\/python|<frozen|^\/usr\/|[\s("]\/usr\/|rustc\/|rustlib|\.cargo|pkg\/mod|src\/(?:runtime|testing|reflect)\/|_testmain|at (?:java|jdk|sun|org)\./i;
const SEVERITY = /^\s*(?:fatal )?(?:error|warning)\b/;
const FILE_CHANGE = /^(?:diff --git |rename (?:from|to) |(?:old|new|new file|deleted file) mode |Binary files )/;
const OTHER = /^commit |^\s+Test(?:s| Files) +\d/;
const GENERATED = /[-.]lock\b|shrinkwrap|\.sum\b|\.min\.|\.map\b|generated|\.pb\.|_pb2/i;
// Times, request ids, offsets and a linker's name: two lines that differ only in these report the same thing.
const INCIDENTAL =
  /\d{1,4}[-/:]\d\d[-/:]\d{1,4}[T.,]?\d{0,9}Z?|\b\d{1,12}(?:\.\d{1,9})? ?[mµn]?s\b|\b[\da-f-]{8,40}\b|\+0x[\da-f]+|^\S*ld: /g;

/** Beyond this a search match is a minified file's one line, of which only the place is a fact. */
const MAX_MATCH_CHARS = 500;

// One call dismisses the many lines that none of the patterns above could match.
const ANY_FACT = new RegExp(
  [VERDICT, TROUBLE, TOTAL, COMPARISON, FRAME, PLACED, FILE_CHANGE, OTHER].map(({ source }) => source).join("|"),
  "i",
);

const PADDING = " \t=_⎯!-";

/** A text without its padding and the rules drawn at its ends. */
const wordsOf = (text: string): string => {
  let [from, to] = [0, text.length];
  while (from < to && PADDING.includes(text.charAt(from))) from++;
  while (to > from && PADDING.includes(text.charAt(to - 1))) to--;
  const words = text.slice(from, to);
  return words.includes("  ")
    ? words
        .split(" ")
        .filter((word) => word !== "")
        .join(" ")
    : words;
};

const troubleOf = (text: string): string => {
  const statement = text.replace(INCIDENTAL, "");
  // A log's warning is the same one whatever it counts this time; an error's numbers may tell two apart.
  return wordsOf(/\bwarn(?:ing)?\b(?!:)/i.test(text) ? statement.replace(/\b\d+\b/g, "") : statement);
};

const placedFactsOf = (text: string): string[] | undefined => {
  const [, path = "", number, otherNumber, message = ""] = PLACED.exec(text) ?? [];
  if (!/^[^ ]*[a-z][^ ]*$|\.[a-z]{1,6}$/i.test(path) || /\d[T ]\d\d$/.test(path)) return undefined;
  const place = `place ${path}:${number ?? otherNumber}`;
  if (SEVERITY.test(message)) return [place, `${place} ${wordsOf(message)}`];
  if (message.startsWith(" note:  ")) return [];
  if (NOT_THE_PROJECT.test(path) && /^ (?: |in |note:|\w*$)|^$/.test(message)) return [];
  return message.length > MAX_MATCH_CHARS ? [place] : [place, `text ${wordsOf(message)}`];
};

const lineFactsOf = (text: string): string[] => {
  if (!ANY_FACT.test(text) || (SUCCESS.test(text) && !VERDICT.test(text))) return [];
  if (FILE_CHANGE.test(text)) return [text];
  const test =
    /^(?:(?:\[gw\d+\].{0,9} )?(?:FAILED|ERROR) ([^\s:]+::[^[]+?(?:\[.*?\])?)(?:$| - (.*))|([^\s:]+::.+) (?:FAILED|ERROR)\b)/.exec(
      text,
    );
  if (test) return [`failed ${test[1] ?? test[3]}`, ...(test[2]?.endsWith("...") === false ? [wordsOf(text)] : [])];
  if (FRAME.test(text) && !VERDICT.test(text)) {
    const frame = NOT_THE_PROJECT.test(text) ? null : FRAME_PLACE.exec(text.slice(0, MAX_MATCH_CHARS));
    return frame ? [`place ${frame[1]}:${frame[2]}`] : [];
  }
  const placed = placedFactsOf(text);
  if (placed) return placed;
  if (/^commit [\da-f]{7}/.test(text)) return [text.slice(0, "commit 1234567".length)];
  // An indented line may be quoted source, where only a verdict at its start counts.
  const isQuoted = /^(?:\s|>|\d+ )/.test(text) && !/^\d+ (?:err|warn|pass|fail|upgr)/.test(text);
  const isTrouble = VERDICT.test(text) || (!isQuoted && TROUBLE.test(text));
  if (COMPARISON.test(text) || (TOTAL.test(text) && !isQuoted) || /^\s+Test(?:s| Files) +\d/.test(text))
    return [wordsOf(text)];
  return isTrouble ? [troubleOf(text)] : [];
};

/** What a reader of this output must still be able to learn after any cut. */
export const factsOf = (output: string): Facts => {
  const facts = new Map<string, string>();
  const failed = new Set(Array.from(output.matchAll(/--- FAIL: (\S+)/g), ([, name]) => name));
  let test = "";
  let file = "";
  let isInHunk = false;
  let isComparing = false;
  let end: Row | undefined;
  const add = (fact: string, line: string): void => {
    if (!facts.has(fact)) facts.set(fact, line);
  };
  for (const row of unfold(output)) {
    const { source, text } = row;
    end = undefined;
    if (text.startsWith("diff ")) file = text;
    if (failed.size > 0) test = /^ *(?:--- [A-Z]+:|=== [A-Z]+) +(\S+)/.exec(text)?.[1] ?? test;
    const isSigned = source.startsWith("+ ") || source.startsWith("- ");
    isComparing = isComparing
      ? !/:\d+:\d+\)?$/.test(text)
      : isSigned && /^. (?:expected|received|actual)\b/i.test(source);
    isInHunk = text.startsWith("@@ -") || (isInHunk && /^[-+ \\[]/.test(text));
    if (isInHunk && !text.startsWith("[") && (file !== "" || !text.startsWith(" "))) {
      if (/^[-+]/.test(text) && !GENERATED.test(file)) add(`${file} ${text}`, source);
    } else if (failed.has(test) && /^ +\S+\.go:\d+: /.test(text)) add(source, source);
    else if (isComparing && isSigned) add(`differs ${source}`, source);
    else {
      const stated = lineFactsOf(text);
      for (const fact of stated) add(fact, source);
      if (stated.length === 0) end = row;
    }
  }
  if (end && /^(?!\[[a-z+…])\S/.test(end.text) && !placedFactsOf(end.text))
    facts.set(`end ${wordsOf(end.text)}`, end.source);
  return facts;
};
