import { expect, it } from "vitest";
import { resultPieceOf } from "../../../src/core/prune/pieces.ts";
import { repeatsOf, viewOf } from "../../../src/core/prune/repeats.ts";
import { sourceOf } from "../../support/generated-thread.ts";

const LINES = sourceOf("a", 3000).split("\n");
const partOf = (from: number, to: number, shift = 1) =>
  LINES.slice(from, to).map((line, at) => `${String(from + at + shift).padStart(6)}\t${line}`);
const shownAfter = (earlier: string[], lines: string[]) => {
  const piece = resultPieceOf({ id: "c", tool: "Bash", input: { command: "show" } }, earlier.join("\n"), false);
  return repeatsOf(viewOf(undefined, [piece], new Map()), "Bash", lines.join("\n"))?.text.split("\n");
};
const gap = (lines: number) => expect.stringContaining(`[trimtab: ${lines} lines as above`);

it("finds repeats in each numbered part of an output, and shows every jump in the numbers", () => {
  const shown = shownAfter(LINES, ["== a.ts", ...partOf(0, 20), ...partOf(20, 40, 101), "done"]);
  const [first, second] = [partOf(0, 20), partOf(20, 40, 101)].map((part) => [
    ...part.slice(0, 2),
    gap(16),
    ...part.slice(-2),
  ]);
  expect(shown).toEqual(["== a.ts", ...first, ...second, "done"]);
});

it("finds a plain read in the numbered parts of an earlier output", () => {
  const shown = shownAfter(["== a.ts", ...partOf(0, 30)], LINES.slice(0, 30));
  expect(shown).toEqual([...LINES.slice(0, 2), gap(26), ...LINES.slice(28, 30)]);
});
