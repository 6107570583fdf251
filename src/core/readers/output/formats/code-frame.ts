import { cut, endOf, type Line } from "../line.ts";

//     36 |   });      > 38 |     expect(…)
const QUOTED = /^ +(?:> +)?\d* ?\|/;
const CARET = /^ +\|\s+\^+$/;

/** The source that JavaScript tools quote around a failure. Only the line that failed stays. A table has no caret. */
export const cutCodeFrames = (lines: readonly Line[]): void => {
  for (let start = 0; start < lines.length; start++) {
    const end = endOf(lines, start, ({ text }) => QUOTED.test(text));
    const frame = lines.slice(start, end);
    const caret = frame.findIndex(({ text }) => CARET.test(text));
    if (caret > 0) for (const line of frame.toSpliced(caret - 1, 1)) cut(line, "source lines");
    start = end;
  }
};
