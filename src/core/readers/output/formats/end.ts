import type { Format } from "../format.ts";
import { indentOf, keep } from "../line.ts";

/** The last line says how a run ended, or where it hung. */
export const end: Format = {
  name: "end",
  read: (lines) => {
    const last = lines.findLast((line) => line.text !== "");
    if (last && indentOf(last) === 0) keep(last);
  },
};
