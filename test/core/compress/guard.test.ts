import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { compress } from "../../../src/core/readers/output/compress.ts";
import { factsOf } from "../../../src/core/readers/output/facts.ts";
import { missingFrom } from "../../../src/core/readers/output/guard.ts";
import { caseOf } from "../../support/preservation.ts";

it.each([
  ["corpus/pytest-verbose", "E       ZeroDivisionError: division by zero", ""],
  ["corpus/pytest-verbose", "shop/pricing.py:12: in gross", ""],
  ["corpus/pytest-verbose", "4 failed, ", ""],
  ["corpus/jest-npm-test", '    +       "qty": 2,', ""],
  ["corpus/jest-npm-test", "  ● basket › sums fractional prices", ""],
  ["corpus/jest-npm-test", "app/cart.cjs:5", "app/cart.cjs:6"],
  ["corpus/node-test-tap", "not ok 12 - reserves", "ok 12 - reserves"],
  ["corpus/node-test-tap", "app/cart.mjs:11", ""],
  ["corpus/go-test-panic", "Round(25) = 20, want 30", ""],
  ["corpus/cargo-test", "  left: 20", ""],
  ["corpus/make-gcc-error", "src/audit.c:6:23, ", ""],
  ["corpus/eslint-stylish", "address.js 2:3 ", "address.js "],
  ["corpus/grep-flood", "src/admin/billing.js\n", ""],
  ["corpus/grep-flood", "also lines 1 26 40", "also lines 1 40"],
  ["corpus/git-diff-lockfile", "+export const SESSION_TTL = 86400;", ""],
  ["corpus/git-diff-rename-binary-mode", "new mode 100755", ""],
  ["corpus/server-log-rare-error", "order=88213", ""],
  ["corpus/server-log-rare-error", "shutdown complete", ""],
])("notices a cut of %s that damages %j", (name, fact, damaged) => {
  const recorded = caseOf(name);
  const cut = compress(recorded).text.replace(/\[trimtab.*\n$/, "");
  const facts = factsOf(recorded.output);
  expect(missingFrom(cut, facts)).toEqual([]);
  expect(missingFrom(cut.replace(fact, damaged), facts)).not.toEqual([]);
});

it("takes no clock.ts for a lock file", () => {
  const header = "diff --git a/clock.ts b/clock.ts\n@@ -1,0 +1 @@";
  expect(missingFrom(header, factsOf(`${header}\n+tick();`))).toEqual(["+tick();"]);
});

// The format for unittest takes any line that ends so for a passing test.
const misread = (count: number) => {
  const lines = Array.from({ length: count }, (_, at) => `ERROR: check ${at} broke, and should print ... ok`);
  return { command: "make", exitCode: 1, output: `${lines.join("\n")}\n${caseOf("tuning/unittest-v").output}` };
};

it("puts back a few lines that a format took for noise", () => {
  const { text, guard } = compress(misread(2));
  expect(guard).toMatchObject({ verdict: "passed", restored: 2 });
  expect(text).toContain("ERROR: check 1 broke");
});

it("passes the original on when a format has misread it", () => {
  const input = misread(30);
  expect(compress(input)).toMatchObject({ text: input.output, reason: "guard", guard: { verdict: "rejected" } });
});

it("shares no code with the formats", () => {
  const imports = ["guard", "facts", "unfold"].flatMap((file) =>
    readFileSync(`src/core/readers/output/${file}.ts`, "utf8").match(/(?<=from ")[^"]+(?=";)/g),
  );
  expect(new Set(imports)).toEqual(new Set(["./facts.ts", "./unfold.ts", "strip-ansi"]));
});
