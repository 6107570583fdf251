import { isAlarm } from "../alarm.ts";
import type { Format } from "../format.ts";
import { cutRepeat, isEntry, type Line, note } from "../line.ts";

/** A shorter repeat is easier to read again than to look up. */
const MIN_LINES = 3;
const MIN_CHARS = 200;

const FRAME = /^(?:at |File "|goroutine |[^\s:]{1,300}:\d+: in )/;

/**
 * A failure that is printed again: a recursion's frames, a stack for each worker, a runner's closing summary.
 * A repeat is measured against the last time that its first line was shown, so "above" has one meaning.
 */
export const repeats: Format = {
  name: "repeats",
  read: (all) => {
    const lines = all.filter((line) => line.fate !== "cut" && line.text !== "");
    const texts = lines.map((line) =>
      line.text.startsWith("goroutine ") ? line.text.replace(/\d+/, "") : line.raw.trim(),
    );
    const lastShown = new Map<string, number>();
    // No repeat reaches back past a cut, whose lines the reader has not seen in a row.
    let floor = 0;
    for (let index = 0; index < lines.length; index++) {
      const text = texts[index] as string;
      const earlier = lastShown.get(text);
      const period = index - (earlier ?? index);
      let end = index;
      if (earlier !== undefined && (FRAME.test(text) || (isAlarm(text) && (isEntry(text) || /^\S+: /.test(text))))) {
        while (end < lines.length - 1 && texts[end] === texts[end - period] && lines[end]?.fate !== "fixed") end++;
      }
      const rounds = earlier !== undefined && earlier >= floor ? Math.floor((end - index) / period) : 0;
      const [from, to] = rounds > 0 ? [index, index + rounds * period] : [index + 1, Math.min(end, index + period)];
      const repeated = lines.slice(from, to);
      if (repeated.length < MIN_LINES || repeated.reduce((sum, line) => sum + line.shown.length, 0) < MIN_CHARS) {
        lastShown.set(text, index);
        continue;
      }
      const words =
        rounds > 0
          ? `the last ${period === 1 ? "line" : `${period} lines`}, repeated ×${rounds}`
          : `then ${repeated.length} lines as above`;
      note(lines[from - 1] as Line, words);
      for (const line of repeated) cutRepeat(line, "lines of repeated failures");
      floor = to;
      index = to - 1;
    }
  },
};
