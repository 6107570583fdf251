import type { Format } from "../format.ts";
import { cut, cutRepeat, endOf, groupsOf, isEntry, type Line, note } from "../line.ts";

// 2026-03-02T10:10:00.181Z    2026/03/02 10:10:00,689    10:10:00
const TIME = /(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?/;
/** A time that stands further in is a part of the message. */
const MAX_TIME_COLUMN = 24;

/** Fewer are quicker to read than to count. */
const MIN_REPEATS = 5;

/** An entry that is logged again and again, the same but for its time, is shown the first time and the last. */
export const log: Format = {
  name: "log",
  signature: /\d\d:\d\d:\d\d/,
  read: (all) => {
    const lines = all.filter((line) => line.fate !== "cut" && line.text !== "");
    const entries: { line: Line; below: Line[]; said: string }[] = [];
    for (const [index, line] of lines.entries()) {
      const time = (line.fate === "open" || index === lines.length - 1) && TIME.exec(line.text);
      if (!time || time.index > MAX_TIME_COLUMN) continue;
      const at = line.raw.indexOf(time[0]);
      const said = line.raw.slice(0, at) + line.raw.slice(at + time[0].length);
      if (!isEntry(said)) continue;
      // What hangs below an entry, such as its stack trace, is a part of it.
      const end = endOf(lines, index + 1, ({ text }) => /^\s/.test(text) && !TIME.test(text));
      const below = lines.slice(index + 1, end);
      entries.push({ line, below, said: said + below.map(({ raw }) => raw).join("\n") });
    }
    for (const [first, ...others] of groupsOf(entries, ({ said }) => said).values()) {
      if (others.length + 1 < MIN_REPEATS) continue;
      // The last one says how long it went on.
      others.pop();
      note(first.line, `+${others.length} like this, but for the time`);
      for (const { line, below } of others) {
        cut(line, "repeated entries");
        for (const part of below) cutRepeat(part, "repeated entries");
      }
    }
  },
};
