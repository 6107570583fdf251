import { isAlarm } from "../alarm.ts";
import type { Format } from "../format.ts";
import { cut, type Line, note } from "../line.ts";

/** A shorter repeat is easier to read again than to look up. */
const MIN_LINES = 3;
const MIN_CHARS = 200;

/**
 * A failure that is printed again, such as one stack trace for each request, or a runner's closing summary.
 * Its first line stays, and the rest is what followed that line the last time it was shown.
 */
export const repeats: Format = {
  name: "repeats",
  read: (all) => {
    const lines = all.filter((line) => line.fate !== "cut" && line.text !== "");
    const texts = lines.map((line) => line.text.trim());
    const lastShown = new Map<string, number>();
    for (let index = 0; index < lines.length; index++) {
      const text = texts[index] as string;
      const earlier = lastShown.get(text);
      let end = index + 1;
      if (earlier !== undefined && isAlarm(text)) {
        const isRepeat = (at: number): boolean =>
          at < lines.length - 1 &&
          earlier + at - index < index &&
          texts[at] === texts[earlier + at - index] &&
          lines[at]?.fate !== "fixed";
        while (isRepeat(end)) end++;
      }
      const rest = lines.slice(index + 1, end);
      if (rest.length >= MIN_LINES && rest.reduce((sum, line) => sum + line.shown.length, 0) >= MIN_CHARS) {
        note(lines[index] as Line, `then ${rest.length} lines as above`);
        for (const line of rest) {
          line.fate = "open";
          cut(line, "lines of repeated failures");
        }
        index = end - 1;
      } else lastShown.set(text, index);
    }
  },
};
