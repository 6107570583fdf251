/** Blanking keeps every offset, so that what is found in the blanked text can be cut from the original. */
const blank = (text: string): string => " ".repeat(text.length);

/** Stands for a block until the lines are read, so that "here is the log:" finds its log and claims no typed line. */
const COVER = "\uFFFC";
const cover = (block: string): string => block.replace(/[^\n]/g, COVER);

/** Tags that people put around their own instructions. Any other element holds something pasted or attached. */
const OWN_TAG =
  /^(?:(?:hard|my|user)[_-])?(?:rule|constraint|instruction|requirement|guideline|task|goal|request|important|critical|note|strong|em|b|i|u)s?$/;

const TAG = /<(\/?)([a-z][\w:-]{0,40})(?:\s[^<>]{0,300})?>/gi;

function withoutElements(text: string): string {
  const lastClose = new Map<string, number>();
  const tags = [...text.matchAll(TAG)].map((tag) => ({
    name: (tag[2] ?? "").toLowerCase(),
    isClose: tag[1] === "/",
    start: tag.index,
    end: tag.index + tag[0].length,
  }));
  for (const tag of tags) if (tag.isClose) lastClose.set(tag.name, tag.start);

  let kept = "";
  let open: string | undefined;
  for (const tag of tags) {
    const isPaired = (lastClose.get(tag.name) ?? -1) >= tag.start || tag.name.startsWith("paste");
    if (open === undefined && isPaired) {
      kept += text.slice(kept.length, tag.start) + blank(text.slice(tag.start, tag.end));
      if (!tag.isClose && !OWN_TAG.test(tag.name)) open = tag.name;
    } else if (tag.isClose && tag.name === open) {
      kept += cover(text.slice(kept.length, tag.end));
      open = undefined;
    }
  }
  const rest = text.slice(kept.length);
  return kept + (open === undefined ? rest : cover(rest));
}

/** A fence that is never closed runs to the end, as in Markdown. */
const FENCE = /(`{3,10}|~{3,10}|""")[\s\S]*?(?:\1`*|$)/g;

const isCodeSpan = (fence: string): boolean => /^```[^\n]{1,400}```$/.test(fence);

/** What a program prints, each beside a line that it matches. */
const MACHINE_LINES: ReadonlyArray<RegExp> = [
  /^\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )?\d\d:\d\d:\d\d/, // 2026-01-02T10:00:00Z starting
  /^\[(?:trace|debug|info|notice|warn|warning|error|fatal|[\w.-]{1,30}\] \[?[A-Z]{4,5})\b/i, // [warn] slow query
  /^(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL|FAIL|FAILED|PASS|PASSED|SEVERE)(?::|\s{2}|\s+[^A-Z\s]|\s+[A-Z][a-z])/, // FAIL a.test.ts
  /^(?:error|warning|fatal|panic|hint|remote|help)(?:\[\w+\]| [A-Z]+\d+)?: /, // error[E0382]: borrow of moved value
  /^(?:Uncaught |Unhandled |Caused by: )?[\w.$]{0,120}(?:Error|Exception|[a-z]Warning)(?: \[\w+\])?(?::|$)/, // KeyError: 'items'
  /^Warning: (?:[A-Z]|\w+\()/, // Warning: Each child in a list should have a unique key
  /^(?:npm|yarn|pnpm) (?:ERR!|WARN|warn|error|notice) /, // npm ERR! code ERESOLVE
  /^(?:Traceback \(most|Exception in thread|goroutine \d|thread '.{1,80}' panicked|note: run with `|Segmentation fault)/,
  /^File ".{1,300}", line \d/, // File "app/sync.py", line 41
  /^(?:at|from) .{0,300}(?::\d+\)?|\(<anonymous>\)|\(Native Method\)|:in .{1,80})$/, // at pull (sync.js:41:9)
  /^\S{1,300}(?::\d+(?::\d+)?|\(\d+,\d+\))(?::| -) (?:error|warning|note|fatal|undefined|cannot|in |[A-Z])/, // a.c:3:1: error
  /^(?:\d+:\d+\s+(?:error|warning)|\d*\s*\||-->|E {2,}|[✓✔✗✘✕×●⎿⏺❯] |--- FAIL|make(?:\[\d+\])?: )/, // 3:1  error  no-var
  /^(?:diff --git|@@ -\d|\+\+\+ |--- [ab/]|={5,}|_{5,})/, // @@ -1,4 +1,5 @@
  /^(?:\w+=(?:"[^"]{0,300}"|\S{1,300}) ){2}/, // level=info ts=1 msg="…"
  /^(?:\/\/|\/\*|#!|#include|<!--|[{}\]]|"[\w-]{1,60}":)/, // a comment, or JSON
  /(?:[{]|\);|=>)$/, // a line of code
  /^(?:[\w./-]{1,60}: ){1,3}(?:command not found|No such file|Permission denied|cannot |not found)/, // bash: x: command not found
  /^(?:\w{2,20} )?(?:Fatal error|Parse error|FATAL ERROR|Error(?: \w{1,20}){1,4}): |^\w{2,80}(?:Error|Exception) \(/, // PHP Fatal error: …
  /^(?:#\d+ +\S*[({x]|\S{1,300}:\d+:in |Stack trace:|stack backtrace:|\.\.\. \d+ more)/, // #0 /app/send.php(7): mail()
  /^>/, // a quotation
];

/** After a shell prompt or the head of a diff, everything up to the next empty line is output. */
const OPENS_OUTPUT = /^(?:\$ \S|[\w.-]{1,40}@[\w.-]{1,60}:\S{0,200}[$#] |PS [A-Z]:\\|diff --git|@@ -\d)/;

/** "Here is the log:" and "the README says:" announce a paste, which runs to the next empty line after it. */
const ANNOUNCES_PASTE =
  /\b(?:logs?|output|errors?|trace|traceback|stderr|stdout|message|warnings?|says?|said|prints?|printed|shows?|reads|wrote|got|get|getting|response|contents?|snippet)(?: \w{1,12}){0,3}:$/i;

/** Only the two ends of a line decide, which keeps a megabyte of minified output cheap. */
const LINE_END_CHARS = 400;

function isMachineLine(line: string): boolean {
  const ends = line.length > 2 * LINE_END_CHARS ? line.slice(0, LINE_END_CHARS) + line.slice(-LINE_END_CHARS) : line;
  return MACHINE_LINES.some((pattern) => pattern.test(ends));
}

/** What people type too, and so is output only when it follows output. */
const CONTINUES_OUTPUT =
  /^\s+(?![-*•] |\d+[.)] )\S|^(?:note: |exit (?:status|code) \d|Did you (?:mean|forget)|[A-Z][\w ]{1,20}:\s+\d|During handling|For more info|See \S+ for|A complete log|Found \d+ errors?|Node\.js v\d|[A-Z]{4,}: {2})/;

/** The user's own words at the end of a pasted line: "TypeError: x is undefined, fix it but keep the API". */
const TYPED_TAIL =
  /(?<=[\s,.])(?:(?:pl[sz] |please )?fix (?:it|this|that)\b|(?:can|could) (?:you|u) |any ideas?\b|wh(?:y|at) (?:is|does) (?:this|that|it)\b)/i;

type Source = "typed" | "empty" | "printed";

function sourcesOf(lines: ReadonlyArray<string>): ReadonlyArray<Source> {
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
    const isMachine = isMachineLine(trimmed);
    if (block === "announced") block = isMachine || /^(?:[-*•]|\d+[.)]) /.test(trimmed) ? "none" : "open";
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

function withoutMachineLines(text: string): string {
  const lines = text.split("\n");
  const sources = sourcesOf(lines);
  const lastLine = sources.findLastIndex((source) => source !== "empty");
  return lines
    .map((line, at) => {
      if (sources[at] !== "printed") return line;
      const tail = (at === lastLine ? TYPED_TAIL.exec(line)?.index : undefined) ?? line.length;
      return blank(line.slice(0, tail)) + line.slice(tail);
    })
    .join("\n");
}

/** The text at its own length, with white space in place of everything that was pasted and not typed. */
export function withoutPasted(text: string): string {
  return withoutMachineLines(
    withoutElements(text.replace(FENCE, (block) => (isCodeSpan(block) ? block : cover(block)))),
  ).replaceAll(COVER, "\n");
}
