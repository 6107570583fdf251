import { isAlarm, isError } from "../alarm.ts";
import type { Format } from "../format.ts";
import { cut, cutRepeat, endOf, groupsOf, indentOf, keep, type Line, note } from "../line.ts";
import { fieldsOf, kindOf, notableOf, type Routine } from "./log-kinds.ts";

// A clock time or a level near the start of the line
const ENTRY = /^.{0,60}?(?:\d:\d\d:\d\d|\b(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR)\b|\blevel=\w)/;
// A row of CSV or JSON. A time's comma before its milliseconds is the only one that a log writes with no space after it.
const ROW = /^\s*["{]|,[^\s,][^,]*,\S/;
// Code, table rows, places, and the values of an assertion: lines that look alike and are each wanted.
const DATA =
  /[;{[(,]$|^\s*(?:[-+>|"'{}<]|\w+: \S+$|[^\s:]+\.\w+:\d+:)|\t.*\t| \| .* \| |\b(?:expected|actual|received|got|want)\b/i;
const CLOCK = /\d{4}[-/]\d\d[-/]\d\dT?|\d\d:\d\d:\d\d(?:[.,]\d{1,9})?Z?/g;
const TRANSIENT = /\b\d{1,12}(?:\.\d{1,9})? ?[mµn]?s\b|\b(?=\d{0,30}[a-f])(?=[a-f]{0,30}\d)[\da-f]{8}[\da-f-]{0,28}\b/g;

// A log's warning, or a request that the client got wrong
const COUNTED = /\bWARN(?:ING)?\b(?!:)|level=warn|\b[A-Z]{3,6} \/\S{0,300} (?:HTTP\S{1,5} )?4\d\d\b/;

/** Fewer lines of one kind than this are all shown. */
const MIN_ALIKE = 8;
/** Lines with no time or level are folded only inside so long a stretch of routine ones. */
const MIN_STRETCH = 10;
/** With no alarm in it, a shorter output of such lines is more likely a script's answer than its log. */
const MIN_QUIET_LINES = 300;
/** Warnings that differ only in numbers, and errors that differ only in ids or durations, are all shown up to this many. */
const MAX_VARIANTS = 30;
const END_LINES = 3;
/** A longer line is a payload, not a routine entry. */
const MAX_LINE_CHARS = 1_000;

const fold = (group: readonly Line[], shown: ReadonlySet<Line>, as: string): void => {
  const hidden = group.filter((line) => line.fate === "open" && !shown.has(line));
  if (hidden.length < 2) return;
  for (const line of hidden) cut(line, as);
  note(group[0] as Line, `+${hidden.length} like this`);
};

/** An alarm, and the lines that continue it, such as its stack trace. */
interface Alarm {
  readonly line: Line;
  readonly below: readonly Line[];
}

const foldAlarms = (alarms: readonly Alarm[]): void => {
  const sameOf = ({ line, below }: Alarm): string =>
    [line.shown.replace(CLOCK, "").replace(TRANSIENT, ""), ...below.map(({ text }) => text)].join("\n");
  const counted = alarms.filter(
    ({ line, below }) => below.length === 0 && !/\b(?:ERROR|FATAL)\b/.test(line.text) && COUNTED.test(line.text),
  );
  for (const group of groupsOf(counted, (alarm) => sameOf(alarm).replace(/\b\d+\b/g, "#")).values()) {
    const lines = group.map(({ line }) => line);
    if (lines.length <= MAX_VARIANTS) continue;
    const notable = notableOf(lines.map((line) => ({ line, fields: fieldsOf(line) })));
    fold(lines, notable.add(lines.at(-1) as Line), "repeated warnings");
  }
  const open = alarms.filter(({ line }) => line.fate === "open" && line.after === undefined);
  const repeats = [...groupsOf(open, sameOf).values()].flatMap((alike) =>
    alike.length > MAX_VARIANTS ? [alike] : [...groupsOf(alike, ({ line }) => line.shown.replace(CLOCK, "")).values()],
  );
  for (const group of repeats) {
    // The last one stays, since it says how long the trouble went on.
    const lines = group.map(({ line }) => line);
    fold(lines, new Set([lines[0] as Line, lines.at(-1) as Line]), "repeated errors and warnings");
    for (const { line, below } of group) {
      if (line.fate === "cut") for (const part of below) cutRepeat(part, "repeated errors and warnings");
    }
  }
};

/** Under a heading such as "Failed tests:", each item is a failure, however like the next it is. */
const keepListed = (lines: readonly Line[], start: number): void => {
  const leadOf = (line: Line): string => (indentOf(line) > 0 ? " " : (/^\D?[a-z]*/i.exec(line.text)?.[0] ?? ""));
  const first = lines[start];
  const isItem = (line: Line): boolean =>
    line.fate === "open" && first !== undefined && leadOf(line) === leadOf(first) && !ENTRY.test(line.text);
  for (const item of lines.slice(start, endOf(lines, start, isItem))) keep(item);
};

/** Any other log. Routine lines of one kind become the first and a count; each distinct alarm stays, and the end. */
export const log: Format = {
  name: "log",
  read: (all, intent) => {
    if (intent.lists || intent.searches) return;
    const lines = all.filter((line) => line.fate !== "cut" && line.text !== "");
    for (const line of lines.slice(-END_LINES)) keep(line);

    const isLog = all.length >= MIN_QUIET_LINES || all.some((line) => line.fate === "cut" || isAlarm(line.raw));
    const alarms: Alarm[] = [];
    const routine: (Routine & { index: number; isEntry: boolean; kind: string })[] = [];
    const words = { inEntries: new Set<string>(), inOthers: new Set<string>() };
    for (const [index, line] of lines.entries()) {
      if (line.fate !== "open" || line.shown.length > MAX_LINE_CHARS) continue;
      const isEntry =
        ENTRY.test(line.text) && !((line.text.includes(",") || line.text.includes('"')) && ROW.test(line.text));
      if (isAlarm(line.text)) {
        if (line.text.endsWith(":") && isError(line.text)) keepListed(lines, index + 1);
        // Two tests may fail with the same words, so a bare message is a repeat only straight after itself.
        const isEcho = line.text === lines[index - 1]?.text || line.text === lines[index + 1]?.text;
        const continues = ({ text }: Line): boolean => !ENTRY.test(text) && (/^\s/.test(text) || isError(text));
        if (isEntry) alarms.push({ line, below: lines.slice(index + 1, endOf(lines, index + 1, continues)) });
        else if (isEcho || !isError(line.text)) alarms.push({ line, below: [] });
      } else if (
        isEntry ||
        (!DATA.test(line.text) && !ROW.test(line.text) && /[A-Za-z]{2}/.test(line.text) && /\S\s/.test(line.text))
      ) {
        const fields = fieldsOf(line);
        routine.push({
          line,
          fields,
          index,
          isEntry,
          kind: kindOf(fields, isEntry, isEntry ? words.inEntries : words.inOthers),
        });
      }
    }
    foldAlarms(alarms);

    const kinds = groupsOf(routine, ({ kind }) => kind);
    const common = routine.filter(({ kind }) => (kinds.get(kind)?.length ?? 0) >= MIN_ALIKE);
    let start = 0;
    common.forEach(({ line, index }, position) => {
      if (common[position + 1]?.index === index + 1) return;
      const stretch = common.slice(start, position + 1);
      start = position + 1;
      if (!isLog || stretch.length < MIN_STRETCH) for (const entry of stretch) if (!entry.isEntry) keep(entry.line);
      // What a program did just before an error is often its cause.
      const next = lines[index + 1];
      if (next && next.fate !== "cut" && isError(next.text)) keep(line);
    });
    for (const entries of kinds.values()) {
      const open = entries.filter(({ line }) => line.fate === "open");
      if (entries.length < MIN_ALIKE || open.length === 0) continue;
      fold(
        open.map(({ line }) => line),
        notableOf(open),
        "routine lines",
      );
    }
  },
};
