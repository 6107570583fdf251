import { setImmediate } from "node:timers/promises";
import { afterEach, describe, expect, it } from "@effect/vitest";
import * as FastCheck from "effect/FastCheck";
import stripAnsi from "strip-ansi";
import { compress } from "../../../src/core/readers/output/compress.ts";
import { shorten } from "../../../src/core/readers/output/shorten.ts";
import { type Case, casesOf, lostFrom, SETS } from "../../support/preservation.ts";

// These tests never wait, and a worker that stays busy for a minute loses touch with the runner.
afterEach(() => setImmediate());

const all = SETS.flatMap(casesOf);
const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();

describe.each(all)("$name", (recorded) => {
  it("keeps every fact in the tool's own words, with LF or CRLF, and under a command that hides the tool", () => {
    const { text, outcome, guard } = compress(recorded);
    expect(lostFrom(text, recorded)).toEqual([]);
    expect(guard.verdict).not.toBe("rejected");
    if (recorded.verbatim) expect(compress({ ...recorded, command: "make all" }).text).toBe(recorded.output);
    if (recorded.verbatim || outcome === "unchanged") return expect(text).toBe(recorded.output);

    const original = squeezed(stripAnsi(recorded.output));
    const foreign = text.split("\n").filter((line) => !/^\[.*\]$/.test(line) && !original.includes(squeezed(line)));
    expect(foreign).toEqual([]);
    const crlf = compress({ ...recorded, output: `\uFEFF${recorded.output.replace(/\r?\n/g, "\r\n")}` });
    expect(squeezed(crlf.text)).toBe(squeezed(text));
    expect(lostFrom(compress({ ...recorded, command: "make all" }).text, recorded)).toEqual([]);
  });
});

it.each([
  ["corpus", 0.25],
  ["held-out", 0.25],
])("shortens the %s set to at most %f of its size", (set, most) => {
  const results = casesOf(set).map(compress);
  const sum = (key: "inChars" | "outChars") => results.reduce((total, result) => total + result[key], 0);
  expect(sum("outChars") / sum("inChars")).toBeLessThanOrEqual(most);
});

const FAILURES = [
  "ERROR: the planted disk is full",
  "FAILED tests/test_planted.py::test_planted - assert 1 == 2",
  "--- FAIL: TestPlanted (0.00s)",
  "not ok 999 - planted",
  "src/planted.c:3:1: error: expected ‘;’",
  "    PlantedError: it is indented",
  "2026-03-04T09:00:00.000Z FATAL planted replica lost",
  "npm error code EPLANTED",
  "Segmentation fault (core dumped)",
  "the planted upload was refused",
  "E   AssertionError: planted",
  "  ✕ planted test (3 ms)",
];

const planted = (recorded: Case, position: number, failure: string) => {
  const lines = recorded.output.split("\n");
  return { ...recorded, output: lines.toSpliced(position % lines.length, 0, failure).join("\n") };
};

const plantings = [
  FastCheck.constantFrom(...all.keys()),
  FastCheck.nat(),
  FastCheck.constantFrom(...FAILURES),
] as const;

it.prop(
  "keeps a failure line planted anywhere in any case",
  plantings,
  ([index, position, failure]) => {
    expect(compress(planted(all[index], position, failure)).text).toContain(failure.trim());
  },
  { fastCheck: { numRuns: 200 } },
);

const lines = all.flatMap(({ output }) => {
  const rows = output.split("\n");
  return [...rows.slice(0, 25), ...rows.slice(-40)];
});
const outputs = FastCheck.array(
  FastCheck.oneof(
    { arbitrary: FastCheck.constantFrom(...lines), weight: 9 },
    { arbitrary: FastCheck.string({ unit: "grapheme" }), weight: 1 },
  ),
  { maxLength: 150, size: "max" },
).map((rows) => rows.join("\n"));
const inputs = FastCheck.record({
  command: FastCheck.oneof(FastCheck.constantFrom("make", "grep -rn x ."), FastCheck.string()),
  exitCode: FastCheck.nat(2),
  output: outputs,
});

it.prop(
  "never throws on a jumble of tools' lines, never lengthens it, and says when it failed",
  [inputs],
  ([input]) => {
    const { text, outcome } = compress(input);
    expect(text.length).toBeLessThanOrEqual(input.output.length);
    expect(compress(input).text).toBe(text);
    expect(text === input.output).toBe(outcome === "unchanged");
    if (outcome === "unchanged") return;
    expect(text.includes(`[trimtab: exit code ${input.exitCode}`)).toBe(input.exitCode !== 0);
    expect(compress({ ...input, output: text }).text).toBe(text);
  },
);

it.prop("never shortens to more than the bound", [inputs, FastCheck.nat(3000)], ([input, maxChars]) => {
  const text = shorten(input, maxChars);
  expect(text.length).toBeLessThanOrEqual(maxChars);
  expect(text.isWellFormed()).toBe(true);
});
