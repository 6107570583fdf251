import { expect, it } from "vitest";
import { FIRST_RULE, LOADS, runChain, sumOf } from "../support/chains.ts";

it("on Codex, bounded memory sends a fraction of native's characters, keeps the first rule, and both count right", {
  timeout: 600_000,
}, async () => {
  const [native, bounded] = await Promise.all([
    runChain("native", LOADS.heavy, 15),
    runChain("bounded", LOADS.heavy, 15),
  ]);
  const ratioOver = (turns: number) =>
    sumOf(native.slice(0, turns), (it) => it.chars) / sumOf(bounded.slice(0, turns), (it) => it.chars);
  expect(ratioOver(5)).toBeGreaterThanOrEqual(2);
  expect(ratioOver(15)).toBeGreaterThanOrEqual(5);
  expect(bounded[14].lastText).toContain(FIRST_RULE);
  for (const { report, served } of [...native, ...bounded]) expect(report.usage).toMatchObject(served);
});
