import type { Format } from "../format.ts";
import { cut, keep } from "../line.ts";

const COMPLAINT = /\): (?:undefined reference to|multiple definition of) /;

/** GNU ld complains once for each use of a symbol. Once for each function that uses it is enough. */
export const linker: Format = {
  name: "linker",
  signature: COMPLAINT,
  read: (lines) => {
    const seen = new Set<string>();
    for (const line of lines) {
      const complaint = line.text.replace(/^\S*ld: /, "").replace(/\+0x[\da-f]+/, "");
      if (!COMPLAINT.test(line.text)) seen.clear();
      else if (seen.has(complaint)) cut(line, "lines of repeated diagnostics");
      else {
        seen.add(complaint);
        keep(line);
      }
    }
  },
};
