import { cutNoise, type Format } from "../format.ts";
import { cut, endOf, indentOf, keep, type Line } from "../line.ts";

const FAILURE = /^ *✖ (?!failing tests:)/;

/** `node --test` with the spec reporter. It prints each failure where it happens, and again at the end. */
export const nodeTest: Format = {
  name: "node-test",
  signature: /^(?:ℹ (?:tests|pass) \d+| *✔ .* \([\d.]+ms\))$/,
  read: (lines) => {
    cutNoise(lines, {
      "passing tests": /^ *✔ .* \([\d.]+ms\)$/,
      "header lines": /^(?:ℹ (?:cancelled|skipped|todo) 0| +generatedMessage: \w+,| +code: 'ERR_ASSERTION',| *▶ .*)$/,
    });
    const summary = lines.findIndex((line) => line.text === "✖ failing tests:");
    const repeated = new Set(summary < 0 ? [] : lines.slice(summary).map((line) => line.text.trim()));
    for (const [index, line] of lines.entries()) {
      if (!FAILURE.test(line.text)) continue;
      const isDetail = (next: Line): boolean =>
        next.text === "" || (indentOf(next) > indentOf(line) && !FAILURE.test(next.text));
      for (const part of lines.slice(index, endOf(lines, index + 1, isDetail))) {
        if (index < summary && repeated.has(part.text.trim())) cut(part, "lines of repeated failures");
        else if (!/^ +at /.test(part.text)) keep(part);
      }
    }
  },
};
