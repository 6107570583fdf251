import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { compress } from "../../../src/core/readers/output/compress.ts";
import { auditOf } from "../../../src/core/readers/output/guard.ts";
import { caseOf, casesOf, SETS } from "../../support/preservation.ts";

const missingFrom = (cut: string, output: string) => auditOf(output, cut).missing;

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
  ["corpus/grep-flood", "\n5:", "\n6:"],
  ["corpus/git-diff-lockfile", "+export const SESSION_TTL = 86400;", ""],
  ["corpus/git-diff-rename-binary-mode", "new mode 100755", ""],
  ["corpus/dotnet-build", "    14 Warning(s)", ""],
  ["corpus/pytest-cov-table", "shop/cart.py           8      3    62%   6-8", ""],
  ["corpus/jest-npm-test", "cache miss 7", ""],
  ["traps/grep-true-or-false", "= false", "= true"],
  ["traps/git-diff-toml-sections", "+replicas = 0\n", ""],
  ["traps/repeated-errors", "+38", "+37"],
  ["traps/redrawn-counter", "800", "799"],
  ["traps/go-test-logs", "shelf holds 70 items", ""],
])("notices a cut of %s that damages %j", (name, fact, damaged) => {
  const recorded = caseOf(name);
  const cut = compress(recorded).text.replace(/\[trimtab.*\n$/, "");
  expect(missingFrom(cut, recorded.output)).toEqual([]);
  expect(missingFrom(cut.replace(fact, damaged), recorded.output)).not.toEqual([]);
});

it.each(SETS.flatMap(casesOf).filter(({ verbatim, name }) => verbatim && !name.includes("/verbatim-")))(
  "notices any one row that is dropped from $name",
  ({ output }) => {
    const rows = output.split("\n");
    const dropped = rows.filter(
      (row, at) => at < 60 && /\w\w/.test(row) && rows.indexOf(row) === rows.lastIndexOf(row),
    );
    for (const row of dropped) {
      expect(missingFrom(rows.filter((other) => other !== row).join("\n"), output)).toEqual([row.trim()]);
    }
  },
);

it("takes no clock.ts for a lock file", () => {
  const header = "diff --git a/clock.ts b/clock.ts\n@@ -1,0 +1 @@";
  expect(missingFrom(`${header}\n[generated file: +1 -0 lines]`, `${header}\n+tick();`)).toEqual(["+tick();"]);
});

// The format for unittest takes any line that ends so, under a test's name, for its docstring.
const misread = (count: number) => {
  const lines = Array.from(
    { length: count },
    (_, at) => `test_${at} (m.T)\nERROR: check ${at} broke, and should print ... ok`,
  );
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
  const imports = ["guard", "known-noise", "unfold"].flatMap((file) =>
    readFileSync(`src/core/readers/output/${file}.ts`, "utf8").match(/(?<=from ")[^"]+(?=";)/g),
  );
  expect(new Set(imports)).toEqual(new Set(["./known-noise.ts", "./unfold.ts", "strip-ansi"]));
});
