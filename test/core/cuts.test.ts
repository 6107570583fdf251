import { readFileSync } from "node:fs";
import picocolors from "picocolors";
import { expect, it } from "vitest";
import { diffOf } from "../../src/cli/views/show.ts";
import { decodedJsonOf } from "../../src/core/domain/decode.ts";
import { CutRecord, labelOf, savedCharsOf, sizesOf } from "../../src/core/thread/cuts.ts";

it("opens a stored cut, and counts its saving against what the host would have sent", () => {
  const cut = decodedJsonOf(CutRecord, readFileSync("test/fixtures/stored/cut-v1.json", "utf8")) as CutRecord;
  expect([sizesOf(cut), savedCharsOf([cut])]).toEqual(["71k → 2k", 8032]);
});

it("labels a cut on one line, with no secret and no control character", () => {
  const label = labelOf(`GITHUB_TOKEN=ghp_${"a1B2".repeat(9)} \\\n  npm\u001b test`);
  expect(label).toMatch(/^GITHUB_TOKEN=.* npm test$/);
  expect(label).not.toContain("a1B2");
});

it("marks what was left out, each repeat by itself, and what was put in", () => {
  expect(diffOf("ok\nok\nfailed\n", "failed\nok\n[1 more]", picocolors.createColors(false))).toBe(
    "  ok\n- ok\n  failed\n+ [1 more]\n",
  );
});
