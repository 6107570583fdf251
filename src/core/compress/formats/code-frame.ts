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

/** Trims the unchanged lines of an expected-and-received diff, whose signs stand in the given column. */
export const cutUnchangedValues = (lines: readonly Line[], column: number): void => {
  const isChange = (line: Line): boolean => /^[-+](?: |$)/.test(line.text.slice(column, column + 2));
  const isValue = (line: Line): boolean =>
    /^ {2,}(?:["'[\]{}]|Object|Array|-?\d+,$|\w+: )/.test(line.text.slice(column));
  let isInDiff = false;
  for (const [index, line] of lines.entries()) {
    if (/^\s*\+ (?:Received|actual - expected)/.test(line.text)) isInDiff = true;
    else if (/^\s*(?:at |❯ |●|>? *\d+ ?\|)/.test(line.text)) isInDiff = false;
    if (!isInDiff || !isValue(line)) continue;
    if (!lines.slice(Math.max(0, index - NEAR_LINES), index + NEAR_LINES + 1).some(isChange))
      cut(line, "unchanged values");
  }
};
