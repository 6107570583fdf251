import { cutNoise, type Format } from "../format.ts";
import { cut } from "../line.ts";

const PASSED = " ... ok";
// test_adds (tests.test_sum.SumTest.test_adds)
const TEST = /^\w+ \([\w.]+\)$/;

/** Python's unittest and Django's runner. Their tracebacks are left to the format for stacks. */
export const unittest: Format = {
  name: "unittest",
  signature: /^Ran \d+ tests? in [\d.]+s$/,
  closes: /^Ran \d+ tests? in /,
  read: (lines) => {
    for (const [index, line] of lines.entries()) {
      if (!line.text.endsWith(PASSED)) continue;
      // A test with a docstring has its name on the line above.
      const named = [line.text.slice(0, -PASSED.length), lines[index - 1]?.text ?? ""];
      if (named.some((text) => TEST.test(text))) cut(line, "passing tests");
    }
    cutNoise(lines, { "progress lines": /^[.sxFE]{20,}$/, separators: /^(?:={70}|-{70})$/ });
  },
};
