import { isAlarm } from "../alarm.ts";
import { cutNoise, type Format } from "../format.ts";
import { cut, endOf, fix, keep } from "../line.ts";

const TURN = /^=== (?:RUN|CONT|NAME|PAUSE) +(\S+)/;
const RESULT = /^ *--- (PASS|FAIL|SKIP): (\S+)/;
const LOGGED = /^ +\S+\.go:\d+: /;

export const goTest: Format = {
  name: "go-test",
  signature: /^(?:=== RUN | *--- (?:PASS|FAIL): |(?:ok {2}|FAIL|\? {3})\t)/,
  read: (lines) => {
    // Two packages may each have a test of one name, so a name is passing only if it never does anything else.
    const passes = new Map<string, boolean>();
    for (const line of lines) {
      const [, result, name = ""] = RESULT.exec(line.text) ?? [];
      if (result) passes.set(name, result === "PASS" && passes.get(name) !== false);
    }
    let test: string | undefined;
    for (const [index, line] of lines.entries()) {
      // An example fails on a blank line or a space as well.
      if (line.text === "got:") {
        const end = endOf(lines, index, ({ text, fate }) => fate === "open" && !/^(?:=== |--- |FAIL)/.test(text));
        for (const part of lines.slice(index, end)) fix(part, part.raw);
      }
      const turn = TURN.exec(line.text)?.[1];
      const name = turn ?? RESULT.exec(line.text)?.[2];
      test = name ?? (/^(?:ok {2}|FAIL|PASS)\b/.test(line.text) ? undefined : test);
      if (turn !== undefined) {
        // With -v, this line alone says whose output follows, or which test never ended.
        const next = lines[index + 1]?.text ?? "";
        const hasOutput = !TURN.test(next) && !RESULT.test(next) && (!passes.get(turn) || isAlarm(next));
        const isWaiting = line.text.startsWith("=== PAUSE") || next.startsWith("=== PAUSE");
        if (hasOutput || (!passes.has(turn) && !isWaiting)) keep(line);
        else cut(line, "lines of passing tests");
      } else if (name === undefined && test !== undefined && line.text.startsWith("    ")) {
        // The race detector's frames are indented too, and belong to no test in particular.
        const isLogged = LOGGED.test(line.text) || lines[index - 1]?.fate === "cut";
        if (passes.get(test) && isLogged && !isAlarm(line.text)) cut(line, "lines of passing tests");
        else keep(line);
      }
    }
    cutNoise(lines, {
      "lines of passing tests": /^(?: *--- PASS: |PASS$)/,
      "progress lines": /^(?:\? {3}\t\S+\t\[no test files\]$|go: downloading )/,
    });
    for (const line of lines) if (/^(?:ok {2}\t|Benchmark)/.test(line.text)) keep(line);
  },
};
