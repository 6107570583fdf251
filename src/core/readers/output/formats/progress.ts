import type { Format } from "../format.ts";
import { isRow } from "../line.ts";

// 45%    12/300    Copied 12 files    12
const COUNTER = /\d ?%|^[^,;\t]*\d\/\d|[a-z]{2}.*\d|\d.*[a-z]{2}|^ *\d+ *$/i;

/** Its words without its numbers. A bar's units change as it grows, so there the first word is enough. */
const labelOf = (drawing: string): string => {
  const words = drawing.match(/\p{L}+/gu) ?? [];
  return words.slice(0, drawing.includes("%") ? 1 : undefined).join(" ");
};

// A bar and a number have marks of their own, which part no fields: 45%|███   |    1,234,567
const isCounter = (drawing: string): boolean =>
  drawing.length < 300 && COUNTER.test(drawing) && !isRow(drawing.replace(/%\|.*\||\d(?:,\d{3})+\b/g, ""));

/** A counter that a carriage return drew over shows its last value. Anything else that it drew over stays. */
export const progress: Format = {
  name: "progress",
  signature: /\r(?!\n)/,
  read: (lines) => {
    for (const line of lines) {
      if (line.fate === "cut" || line.fate === "fixed" || !line.text.includes("\r")) continue;
      const drawings = line.raw.split("\r").filter((drawing) => drawing.trim() !== "");
      const labels = drawings.map(labelOf);
      const last = drawings.filter((drawing, at) => labels[at] !== labels[at + 1] || !isCounter(drawing));
      if (last.length < drawings.length) line.shown = last.join("\r");
    }
  },
};
