import { execFileSync } from "node:child_process";
import * as fc from "effect/FastCheck";
import { expect, it } from "vitest";
import { quote } from "../../src/core/readers/shell/quote.ts";
import { lineOf } from "../../src/core/readers/shell/read.ts";

const PIECES = [..."'\"\\$`(){}[]<>|&;#!*~= \t\n\ra1é", "do ", "done", "[[ ", "]]", "<<", "$(", "(("];
const texts = (maxLength: number) => fc.array(fc.constantFrom(...PIECES), { maxLength }).map((it) => it.join(""));

it("quotes words so that the shell and the reader both give them back", () => {
  const words = fc.sample(texts(6), 500);
  const line = quote(["printf", "%s\\0", ...words]);
  expect(execFileSync("sh", ["-c", line], { encoding: "utf8" }).split("\0")).toEqual([...words, ""]);
  expect(lineOf(line)).toMatchObject({ doubtAt: undefined, steps: [{ words: ["printf", "%s\\0", ...words] }] });
});

it("reads any text to its end, and keeps its steps in order", () => {
  fc.assert(
    fc.property(texts(40), (text) =>
      lineOf(text).steps.every(({ start }, at, all) => start >= (all[at - 1]?.end ?? 0)),
    ),
    { numRuns: 3000 },
  );
});

it.each(["(", "$(", "<(", "`$(", "{ ", '"$(', "[[ "])("doubts, and survives, %j nested without end", (opener) => {
  expect(lineOf(opener.repeat(3000)).doubtAt).toBeDefined();
});
