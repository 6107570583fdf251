import { isAlarm } from "../alarm.ts";
import { cutNoise, type Format } from "../format.ts";
import { cut, endOf, indentOf, keep, type Line } from "../line.ts";
import { cutCodeFrames, cutUnchangedValues } from "./code-frame.ts";

const FAILURE = /^ {2}● (?!Console$)/;
const CONSOLE = /^ +console\.(?:log|info|debug)$/;

/** What a file whose tests all passed wrote with console.log, unless it tells of trouble. */
const cutChatter = (lines: readonly Line[]): void => {
  for (const [index, line] of lines.entries()) {
    if (!CONSOLE.test(line.text)) continue;
    const entry = lines.slice(
      index,
      endOf(lines, index + 1, (next) => next.text === "" || indentOf(next) > indentOf(line)),
    );
    if (entry.some(({ text }) => isAlarm(text))) continue;
    // Its place stays, once, so that the reader knows what printed.
    for (const part of entry) if (!/^ +at /.test(part.text)) cut(part, "lines logged by passing tests");
  }
  const frames = lines.filter((line, index) => /^ +at /.test(line.text) && lines[index - 1]?.fate === "cut");
  const seen = new Set<string>();
  for (const frame of frames) {
    if (seen.has(frame.text)) cut(frame, "lines logged by passing tests");
    seen.add(frame.text);
  }
};

/** Jest, and Mocha's ticks. */
export const jest: Format = {
  name: "jest",
  signature: /^(?:Test Suites: | ?(?:PASS|FAIL) +\S+\.[cm]?[jt]sx?(?: \(|$)| {2}\d+ passing \()/,
  read: (lines) => {
    cutCodeFrames(lines);
    cutUnchangedValues(lines);
    for (const [index, line] of lines.entries()) {
      const isPass = /^ ?PASS +\S/.test(line.text);
      if (!isPass && !FAILURE.test(line.text)) continue;
      const belongs = ({ text }: Line): boolean => (isPass ? /^(?:$| {2})/ : /^(?:$| {4})/).test(text);
      const block = lines.slice(index + 1, endOf(lines, index + 1, belongs));
      if (!isPass) {
        for (const part of block) if (!/^ +at /.test(part.text)) keep(part);
      } else {
        cutChatter(block);
        if (block.every(({ text }) => !text.includes("●"))) cut(line, "passing files");
      }
    }
    cutNoise(lines, { "passing tests": /^ +[✓✔√] /, "header lines": /^(?:Snapshots: +0 total|Time: +[\d.]+ m?s.*)$/ });
  },
};
