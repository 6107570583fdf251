import { isLibrary } from "../alarm.ts";
import { cutNoise, type Format } from "../format.ts";
import { cut, endOf, indentOf, keep, type Line } from "../line.ts";

const RESULT = /^ *(not )?ok \d+\b/;
const FIELD = /^ +[^\s:]+:(?: |$)/;
const BOOKKEEPING =
  /^ +(?:---|\.\.\.|duration_ms: [\d.]+|type: '(?:test|suite)'|failureType: '(?:testCodeFailure|subtestsFailed)'|code: 'ERR_(?:TEST_FAILURE|ASSERTION)'|stack: \|-)$/;

/** A failure's YAML block. Node spells out both objects after a message that already shows how they differ. */
const readFailure = (block: readonly Line[]): void => {
  const showsDiff = block.some((line) => line.text.includes("+ actual - expected"));
  const depth = block[0] ? indentOf(block[0]) : 0;
  let key = "";
  for (const line of block) {
    if (indentOf(line) === depth) key = /^ +(\w+):/.exec(line.text)?.[1] ?? "";
    if (key === "stack" && (isLibrary(line.text) || line.text.endsWith("(<anonymous>)"))) cut(line, "library frames");
    else if (
      showsDiff &&
      /^(?:expected|actual)$/.test(key) &&
      (indentOf(line) > depth ? FIELD : /:$/).test(line.text)
    ) {
      cut(line, "lines of repeated failures");
    }
    keep(line);
  }
};

/** The Test Anything Protocol, which `node --test` prints into a pipe. */
export const tap: Format = {
  name: "tap",
  signature: /^(?:TAP version \d+|1\.\.\d+| *# Subtest: .*)$/,
  read: (lines) => {
    cutNoise(lines, {
      "lines of passing tests": /^ *(?:ok \d+\b(?!.* # (?:SKIP|TODO))|# Subtest: |1\.\.\d+$)/,
      "header lines": /^(?:TAP version \d+|# (?:cancelled|skipped|todo) 0)$/,
    });
    for (const [index, line] of lines.entries()) {
      const result = RESULT.exec(line.text);
      if (!result) continue;
      const isInside = (next: Line): boolean =>
        !RESULT.test(next.text) && !/^ *(?:#|1\.\.)/.test(next.text.slice(0, indentOf(line) + 3));
      const block = lines.slice(index + 1, endOf(lines, index + 1, isInside));
      for (const part of block)
        if (BOOKKEEPING.test(part.text)) cut(part, result[1] ? "header lines" : "lines of passing tests");
      if (result[1]) readFailure(block.filter((part) => indentOf(part) > indentOf(line)));
    }
  },
};
