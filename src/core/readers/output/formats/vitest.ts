import { cutNoise, type Format, keepUnreported } from "../format.ts";
import { cut, endOf, keep } from "../line.ts";
import { cutCodeFrames, cutUnchangedValues } from "./code-frame.ts";

const FAILURE = /^ FAIL {2}/;

export const vitest: Format = {
  name: "vitest",
  signature: /^ (?:RUN {2}v\d|Test Files {2}\d|FAIL {2}\S+ > |✓ \S+\.[cm]?[jt]sx? )/,
  read: (lines) => {
    cutCodeFrames(lines);
    cutUnchangedValues(lines);
    keepUnreported(lines, /^[·*-]*x[·x*-]*$/, FAILURE);
    cutNoise(lines, {
      "passing tests": /^ +✓ /,
      "progress lines": /^[·x*-]{20,}$/,
      separators: /^⎯+(?:\[\d+\/\d+\]⎯*)?$/,
      "header lines": /^ +(?:Start at {2}[\d:]+$|Duration {2}[\d.]+m?s)/,
    });
    // The list of tests gives each failure's message, which the report below it gives again.
    const reported = new Set(lines.map((line) => /^\w*Error: (.*)/.exec(line.text)?.[1]));
    for (const [index, line] of lines.entries()) {
      const message = /^ +→ (.*)/.exec(line.text)?.[1];
      if (message !== undefined && reported.has(message)) cut(line, "lines of repeated failures");
      if (!FAILURE.test(line.text)) continue;
      const end = endOf(lines, index + 1, ({ text }) => !text.startsWith("⎯") && !FAILURE.test(text));
      for (const part of lines.slice(index, end)) if (!part.text.startsWith(" ❯ ")) keep(part);
    }
  },
};
