import { isAlarm, isError } from "../alarm.ts";
import type { Format } from "../format.ts";
import { cut, cutRepeat, endOf, groupsOf, keep, type Line, note } from "../line.ts";

// A clock time or a level near the start of the line
const ENTRY =
  /^.{0,60}?(?:\b\d\d:\d\d:\d\d|T\d\d:\d\d:\d\d|\b(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR)\b|\blevel=\w)/;
// A row of CSV or JSON. A time's comma before its milliseconds is the only one that a log writes with no space after it.
const ROW = /^\s*["{]|,[^\s,][^,]*,\S/;
// Code, table rows, and the values of an assertion: lines that look alike and are each wanted.
const DATA = /[;{[(,]$|^\s*(?:[-+>|"'{}<]|\w+: \S+$)|\t.*\t| \| .* \| |\b(?:expected|actual|received|got|want)\b/i;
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
/** Warnings that differ only in their numbers are all shown up to this many. */
const MAX_COUNTED_WARNINGS = 30;
/** A field with this few values is a status or a kind, and each value is shown once. */
const MAX_STATES = 12;
/** A number this many times its field's mean is shown. */
const OUTLIER_FACTOR = 10;
const END_LINES = 3;
/** A longer line is a payload, not a routine entry. */
const MAX_LINE_CHARS = 1_000;

const fieldsOf = (line: Line): string[] => line.shown.trim().split(/\s+/);

/** An entry's kind is its first words and its length. Any other line must match in every word without a digit. */
const kindOf = (line: Line, isEntry: boolean): string => {
  const fields = fieldsOf(line);
  if (!isEntry) return fields.map((field) => (/\d/.test(field) ? "#" : field)).join(" ");
  return `${fields.length} ${fields
    .filter((field) => !/[\d/=]/.test(field))
    .slice(0, 3)
    .join(" ")}`;
};

/** The lines that stand out among those of one kind: the first with each state, and the one with a freak number. */
const notableOf = (group: readonly Line[]): Set<Line> => {
  const notable = new Set(group.slice(0, 1));
  const rows = group.map(fieldsOf);
  for (const column of (rows[0] ?? []).keys()) {
    const states = new Map<string, Line>();
    const shapes = new Map<string, Line>();
    let sum = 0;
    let peak = { value: 0, line: group[0] as Line };
    for (const [index, line] of group.entries()) {
      const field = rows[index]?.[column] ?? "";
      if (states.size <= MAX_STATES && !states.has(field)) states.set(field, line);
      const shape = shapes.size <= MAX_STATES ? field.replace(/[\da-f]*\d[\da-f]*/g, "") : "";
      if (!shapes.has(shape)) shapes.set(shape, line);
      const value = Number(/^(?:[a-z_]+=)?([\d.]+)[a-zA-Z%]{0,3}$/.exec(field)?.[1]) || 0;
      sum += value;
      if (value > peak.value) peak = { value, line };
    }
    const isFew = (values: Map<string, Line>): boolean => values.size <= Math.min(MAX_STATES, group.length / 4);
    const isClock = /\d\d:\d\d/.test(rows[0]?.[column] ?? "");
    if (!isClock) for (const line of ([states, shapes].find(isFew) ?? new Map()).values()) notable.add(line);
    if (peak.value > (OUTLIER_FACTOR * sum) / group.length) notable.add(peak.line);
  }
  return notable;
};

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
    if (lines.length > MAX_COUNTED_WARNINGS)
      fold(lines, notableOf(lines).add(lines.at(-1) as Line), "repeated warnings");
  }
  const open = alarms.filter(({ line }) => line.fate === "open" && line.after === undefined);
  for (const group of groupsOf(open, sameOf).values()) {
    // The last one stays, since it says how long the trouble went on.
    const lines = group.map(({ line }) => line);
    fold(lines, new Set([lines[0] as Line, lines.at(-1) as Line]), "repeated errors and warnings");
    for (const { line, below } of group) {
      if (line.fate === "cut") for (const part of below) cutRepeat(part, "repeated errors and warnings");
    }
  }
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
    const routine: { line: Line; index: number; isEntry: boolean; kind: string }[] = [];
    for (const [index, line] of lines.entries()) {
      if (line.fate !== "open" || line.shown.length > MAX_LINE_CHARS) continue;
      const isEntry = ENTRY.test(line.text) && !ROW.test(line.text);
      if (isAlarm(line.text)) {
        // Two tests may fail with the same words, so a bare message is a repeat only straight after itself.
        const isEcho = line.text === lines[index - 1]?.text || line.text === lines[index + 1]?.text;
        const continues = ({ text }: Line): boolean => !ENTRY.test(text) && (/^\s/.test(text) || isError(text));
        if (isEntry) alarms.push({ line, below: lines.slice(index + 1, endOf(lines, index + 1, continues)) });
        else if (isEcho || !isError(line.text)) alarms.push({ line, below: [] });
      } else if (
        isEntry ||
        (!DATA.test(line.text) && !ROW.test(line.text) && /[A-Za-z]{2}/.test(line.text) && /\S\s/.test(line.text))
      ) {
        routine.push({ line, index, isEntry, kind: kindOf(line, isEntry) });
      }
    }
    foldAlarms(alarms);

    const kinds = groupsOf(routine, ({ kind }) => kind);
    const common = routine.filter(({ kind }) => (kinds.get(kind)?.length ?? 0) >= MIN_ALIKE);
    // Neighbours in the output are neighbours in this list, so the difference of the two positions names a stretch.
    const stretches = groupsOf(common.entries(), ([position, { index }]) => `${index - position}`);
    const foldable = [...stretches.values()].flatMap((stretch) =>
      stretch.map(([, entry]) => entry).filter(({ isEntry }) => isEntry || (isLog && stretch.length >= MIN_STRETCH)),
    );
    for (const { line, index } of foldable) {
      // What a program did just before an error is often its cause.
      const next = lines[index + 1];
      if (next && next.fate !== "cut" && isError(next.text)) keep(line);
    }
    for (const entries of groupsOf(foldable, ({ kind }) => kind).values()) {
      const group = entries.map(({ line }) => line);
      fold(group, notableOf(group), "routine lines");
    }
  },
};
