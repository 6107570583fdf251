import { cut, type Line } from "../line.ts";

const SOURCE = /^ +\d+ ?\|/;
const CARET = /^ +\| +\^+$/;

/** The source that JavaScript tools quote around a failure. Only the line that failed stays. */
export const cutCodeFrames = (lines: readonly Line[]): void => {
  for (const [index, line] of lines.entries()) {
    const isMarked = CARET.test(lines[index + 1]?.text ?? "");
    if (CARET.test(line.text) || (SOURCE.test(line.text) && !isMarked)) cut(line, "source lines");
  }
};

/** Context this close to a change says which field changed. */
const NEAR_LINES = 2;

/** Trims the unchanged lines of an expected-and-received diff. */
export const cutUnchangedValues = (lines: readonly Line[]): void => {
  const isChange = (line: Line): boolean => /^ *[-+](?: |$)/.test(line.text);
  const isValue = (line: Line): boolean => /^ {2,}(?:["'[\]{}]|Object|Array|-?\d+,$)/.test(line.text);
  let isInDiff = false;
  for (const [index, line] of lines.entries()) {
    if (/^ *\+ Received/.test(line.text)) isInDiff = true;
    else if (/^ *(?:at |❯ |●|FAIL |(?:> +)?\d+ ?\|)/.test(line.text)) isInDiff = false;
    if (!isInDiff || !isValue(line)) continue;
    const near = lines.slice(Math.max(0, index - NEAR_LINES), index + NEAR_LINES + 1);
    // A line that opens an object names the path to a change further down.
    if (!near.some(isChange) && !/": (?:Object |Array )?[[{]$/.test(line.text)) cut(line, "unchanged values");
  }
};
