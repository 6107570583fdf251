import { cutNoise, type Format } from "../format.ts";
import { cut, endOf, fix, keep } from "../line.ts";

const TURN = /^=== (?:RUN|CONT|NAME|PAUSE) +(\S+)/;
const RESULT = /^ *--- (?:PASS|FAIL|SKIP): (\S+)/;

export const goTest: Format = {
  name: "go-test",
  signature: /^(?:=== RUN | *--- (?:PASS|FAIL): |(?:ok {2}|FAIL|\? {3})\t)/,
  read: (lines) => {
    const ended = new Set(lines.map(({ text }) => RESULT.exec(text)?.[1]));
    for (const [index, line] of lines.entries()) {
      // An example fails on a blank line or a space as well.
      if (line.text === "got:") {
        const end = endOf(lines, index, ({ text, fate }) => fate === "open" && !/^(?:=== |--- |FAIL)/.test(text));
        for (const part of lines.slice(index, end)) fix(part);
      }
      const turn = TURN.exec(line.text)?.[1];
      if (turn === undefined) continue;
      // With -v, this line alone says whose output follows, or which test never ended.
      const next = lines[index + 1]?.text ?? "";
      const hasOutput = !TURN.test(next) && !RESULT.test(next);
      const isWaiting = line.text.startsWith("=== PAUSE") || next.startsWith("=== PAUSE");
      if (hasOutput || (!ended.has(turn) && !isWaiting)) keep(line);
      else cut(line, "lines of passing tests");
    }
    cutNoise(lines, {
      "lines of passing tests": /^(?: *--- PASS: |PASS$)/,
      "progress lines": /^(?:\? {3}\t\S+\t\[no test files\]$|go: downloading )/,
    });
  },
};
