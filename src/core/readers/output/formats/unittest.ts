import { cutNoise, type Format } from "../format.ts";

/** Python's unittest and Django's runner. Their tracebacks are left to the format for stacks. */
export const unittest: Format = {
  name: "unittest",
  signature: /^Ran \d+ tests? in [\d.]+s$/,
  closes: /^Ran \d+ tests? in /,
  read: (lines) =>
    cutNoise(lines, {
      "passing tests": / \.\.\. ok$/,
      "progress lines": /^[.sxFE]{20,}$/,
      separators: /^(?:={70}|-{70})$/,
    }),
};
