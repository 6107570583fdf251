import { isOrderVerb } from "./words.ts";

/** Stands for a block until the lines are read, so that "here is the log:" finds its log and claims no typed line. */
export const COVER = "\uFFFC";

/** What a program prints, each beside a line that it matches. */
const MACHINE_LINES: ReadonlyArray<RegExp> = [
  /^\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )?\d\d:\d\d:\d\d/, // 2026-01-02T10:00:00Z starting
  /^\[(?:[\w.-]{1,30}\] \[?)?(?:trace|debug|info|notice|warn|warning|error|fatal)\b/i, // [warn] slow query
  /^(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL|FAIL|FAILED|PASS|PASSED|SEVERE)(?::|\s{2}|\s+[^A-Z\s]|\s+[A-Z][a-z])/, // FAIL a.test.ts
  /^(?:error|warning|fatal|panic|hint|remote|help)(?:\[\w+\]| [A-Z]+\d+)?: /, // error[E0382]: borrow of moved value
  /^(?:Uncaught |Unhandled |Caused by: )?[\w.$]{0,120}(?:Error|Exception|[a-z]Warning)(?: \[\w+\])?(?::|$)/, // KeyError: 'items'
  /^Warning: (?:[A-Z]|\w+\()/, // Warning: Each child in a list should have a unique key
  /^(?:npm|yarn|pnpm) (?:ERR!|WARN|warn|error|notice) /, // npm ERR! code ERESOLVE
  /^(?:Traceback \(most|Exception in thread|goroutine \d|thread '.{1,80}' panicked|note: run with `|Segmentation fault)/,
  /^File ".{1,300}", line \d/, // File "app/sync.py", line 41
  /^(?:at|from) .{0,300}(?::\d+\)?|\(<anonymous>\)|\(Native Method\)|:in .{1,80})$/, // at pull (sync.js:41:9)
  /^\S{1,300}(?::\d+(?::\d+)?|\(\d+,\d+\))(?::| -) (?:error|warning|note|fatal|undefined|cannot|in |[A-Z])/, // a.c:3:1: error
  /^(?:\d+:\d+\s+(?:error|warning)|\d*\s*\||-->|E {2,}|[✓✔✗✘✕×●⎿⏺❯] |--- FAIL|test result: |make(?:\[\d+\])?: )/, // 3:1  error  no-var
  /^(?:diff --git|@@ -\d|\+\+\+ |--- [ab/]|={5,}|_{5,})/, // @@ -1,4 +1,5 @@
  /^(?:\w+=(?:"[^"]{0,300}"|\S{1,300}) ){2}/, // level=info ts=1 msg="…"
  /^(?:\/\/|\/\*|#!|#include|<!--|[{}\]]|"[\w-]{1,60}":)/, // a comment, or JSON
  /^(?!(?:never|always|do not|don.?t) ).*(?:[{]|\);|=>)$/is, // a line of code
  /^(?:(?:async )?def \w+\(|class \w+(?:\(.*\))?:$|from [\w.]+ import )/, // def load(path):
  /^(?:\*\/|\* @\w|\* ```|#$|(?:fi|esac)$)|; (?:then|do)$/, // * @param path, or if [ -f a ]; then
  /^(?:[\w./-]{1,60}: ){1,3}(?:command not found|No such file|Permission denied|cannot |not found)/, // bash: x: command not found
  /^(?:\w{2,20} )?(?:Fatal error|Parse error|FATAL ERROR|Error(?! handling:| messages?:)(?: \w{1,20}){1,4}): |^\w{2,80}(?:Error|Exception) \(/, // PHP Fatal error: …
  /^(?:#\d+ +\S*[({x]|\S{1,300}:\d+:in |Stack trace:|stack backtrace:|\.\.\. \d+ more)/, // #0 /app/send.php(7): mail()
  /^(?:[a-z_]\w{0,40}\.){1,8}[A-Z]\w{1,80}: /, // psycopg2.errors.UndefinedColumn: …
  /^[a-z][\w.-]{0,30}: (?:\(\d+\) |error: |fatal: |Failed |Could not |Unable )/, // curl: (7) Failed to connect
  /^commit [\da-f]{40}\b/, // git log
  /^>/, // a quotation
];

/** After a shell prompt or the head of a diff, everything up to the next empty line is output. */
const OPENS_OUTPUT = /^(?:\$ \S|[\w.-]{1,40}@[\w.-]{1,60}:\S{0,200}[$#] |PS [A-Z]:\\|diff --git|@@ -\d|CONFLICT \()/;

/** "Here is the log:" and "the README says:" announce a paste, which runs to the next empty line after it. */
const ANNOUNCES_PASTE =
  /\b(?:logs?|output|errors?|trace|traceback|stderr|stdout|message|warnings?|says?|said|prints?|printed|shows?|reads|wrote|got|get|getting|response|contents?|snippet)(?: \w{1,12}){0,3}:$/i;

/** Only the two ends of a line decide, which keeps a megabyte of minified output cheap. */
const LINE_END_CHARS = 400;

function isMachineLine(line: string): boolean {
  const ends = line.length > 2 * LINE_END_CHARS ? line.slice(0, LINE_END_CHARS) + line.slice(-LINE_END_CHARS) : line;
  return ends.includes("\u001B[") || MACHINE_LINES.some((pattern) => pattern.test(ends));
}

const HASHED = /^\s*# \S/;
/** An assignment, a call or a test, each of which people also type, though not under a `#` line. */
const STATEMENT = /^(?:(?:export )?[\w.]+ ?= ?\S|[\w.]+\(|\[|(?:if|for|while|with) .*:$)/;

/** A `#` line is a heading or a note of the user's, unless code follows it, or more of the same sentence. */
function isComment(lines: ReadonlyArray<string>, at: number): boolean {
  if (!HASHED.test(lines[at] ?? "")) return false;
  const next = (lines[at + 1] ?? "").trim();
  return HASHED.test(next) || HASHED.test(lines[at - 1] ?? "") || STATEMENT.test(next) || isMachineLine(next);
}

/** What people type too, and so is output only when it follows output. */
const CONTINUES_OUTPUT =
  /^\s+(?![-*•] |\d+[.)] )\S|^(?:note: |exit (?:status|code) \d|Did you (?:mean|forget)|[A-Z][\w ]{1,20}:\s+\d|During handling|[A-Z]{4,}(?:: {2}| \d+: )|For more info|See \S+ for|A complete log|Found \d+ errors?|Node\.js v\d)/;

const LIST_ITEM = /^(?:[-*•]|\d+[.)]) /;

type Source = "typed" | "empty" | "printed";

/** The lines that are output by their own shape, or by what comes before them. */
function recognisedOf(lines: ReadonlyArray<string>): Array<Source> {
  const sources: Array<Source> = [];
  let block: "none" | "announced" | "open" = "none";
  let last: Source = "typed";
  let lastPrinted = -1;
  for (const line of lines) {
    const trimmed = line.trim();
    if (trimmed === "" || trimmed.startsWith(COVER)) {
      if (block === "open" || trimmed !== "") block = "none";
      lastPrinted = -1;
      sources.push(trimmed === "" ? "empty" : "typed");
      continue;
    }
    const isMachine = isMachineLine(trimmed) || isComment(lines, sources.length);
    if (block === "announced") block = isMachine || LIST_ITEM.test(trimmed) ? "none" : "open";
    if (OPENS_OUTPUT.test(trimmed)) block = "open";
    last = block === "open" || isMachine || (last === "printed" && CONTINUES_OUTPUT.test(line)) ? "printed" : "typed";
    if (last === "printed") {
      // Within a paragraph, what stands between two lines of output is output.
      if (lastPrinted >= 0) sources.fill("printed", lastPrinted);
      lastPrinted = sources.length;
    } else if (ANNOUNCES_PASTE.test(trimmed.slice(-80)) && !/\b(?:never|not|don.?t)\b/i.test(trimmed))
      block = "announced";
    sources.push(last);
  }
  return sources;
}

/** A request has a line or two that is mostly names and numbers. This many in a stretch were not typed. */
const DUMP_LINES = 5;

/** "## Limits" and "Timeout: 30s" have few words, and are how people lay out a request. */
const HEADING = /^#{1,6}(?: \p{L}+){1,3}:?\s*$|^\p{L}+(?: \p{L}+)?: \S/u;

/** `odd` is mostly not words. `neutral` could be anybody's: an indented sentence, a comment, a word or two. */
function kindOf(line: string): "item" | "odd" | "prose" | "neutral" {
  const opening = line.slice(0, LINE_END_CHARS).trim();
  if (LIST_ITEM.test(line) || opening.includes(COVER)) return "item";
  if (LIST_ITEM.test(opening)) return "neutral";
  const tokens = opening.split(/\s+/);
  const first = tokens[0]?.toLowerCase() ?? "";
  const isTold =
    /^\S/.test(line) && first !== "test" && (isOrderVerb(first) || /^(?:never|always|keep|do|don.?t)$/.test(first));
  const words = tokens.filter((token) => /^[("“]?\p{L}[\p{L}'’，。、-]*[)"”]?[,.:;!?]*$/u.test(token));
  if (!isTold && words.length < 0.6 * tokens.length) return HEADING.test(opening) ? "neutral" : "odd";
  return isTold || (tokens.length > 2 && !/^\s|^# .*\.$/.test(line)) ? "prose" : "neutral";
}

/**
 * Where each line came from. Output of a shape that we do not know is told by its bulk: a stretch in which most lines
 * are not prose. A list item ends such a stretch, and so does a paragraph that opens with prose.
 */
export function sourcesOf(lines: ReadonlyArray<string>): ReadonlyArray<Source> {
  const sources = recognisedOf(lines);
  let stretch = { first: 0, last: 0, odd: 0, prose: 0 };
  const close = (): void => {
    if (stretch.odd >= DUMP_LINES && stretch.odd >= stretch.prose)
      sources.fill("printed", stretch.first, stretch.last + 1);
    stretch = { first: 0, last: 0, odd: 0, prose: 0 };
  };
  lines.forEach((line, at) => {
    const kind = sources[at] === "typed" ? kindOf(line) : sources[at];
    if (kind === "printed" || kind === "odd") {
      stretch = { ...stretch, first: stretch.odd === 0 ? at : stretch.first, last: at, odd: stretch.odd + 1 };
    } else if (kind === "item" || (kind === "prose" && sources[at - 1] === "empty")) close();
    else if (kind === "prose" && stretch.odd > 0) stretch.prose++;
    else if (kind === "neutral" && /^\s/.test(line)) stretch.last = at;
  });
  close();
  return sources;
}
