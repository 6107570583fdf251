import { expect, it } from "vitest";
import { compress } from "../../../src/core/readers/output/compress.ts";
import { stemmed } from "../../../src/core/readers/output/flood.ts";
import { claudeViewOf, replacementOf } from "../../../src/core/readers/output/host-cut.ts";
import { shorten } from "../../../src/core/readers/output/shorten.ts";
import { MAX_LINES } from "../../../src/core/readers/output/verbatim.ts";
import { caseOf, lostFrom } from "../../support/preservation.ts";

const pytest = caseOf("corpus/pytest-verbose");
const wordOf = (at: number) => String(at * 7919).replace(/\d/g, (digit) => "abcdefghij"[Number(digit)]);
const noise = (line: (word: string, at: number) => string) =>
  Array.from({ length: 2000 }, (_, at) => line(wordOf(at), at)).join("\n");

it("is the compressed text when that fits", () => {
  expect(shorten(pytest, 4000)).toBe(compress(pytest).text);
});

it.each([
  ["lines that are all different", noise((word) => `${word} ${word}s went by`)],
  ["warnings", noise((word, at) => `src/${word}.c:${at}:1: warning: unused variable ‘${word}’`)],
  ["logged errors", noise((word, at) => `10:00:00 ERROR retry ${at} of ${word} timed out`)],
  ["errors that are all different", noise((word) => `${word} ${word}s cannot go by`)],
  ["thrown errors", noise((word) => `Error: connect refused by ${word}`)],
  ["one long line", "x".repeat(200_000)],
])("keeps a failure that lies between %s", (_, around) => {
  const failure = "not ok 7 - adds tax\n  AssertionError: 119 !== 120\n    at test/tax.js:12:3";
  const text = shorten(
    { command: "npm test", exitCode: 1, output: `${around}\n${failure}\n${around}\nthe end\n` },
    1500,
  );
  expect(text.length).toBeLessThanOrEqual(1500);
  expect(text).toContain(failure);
  expect(text).toMatch(/the end\n\[trimtab: exit code 1; left out /);
});

it("keeps every failing test's name and exception in two thirds of the room", () => {
  const lost = lostFrom(shorten(pytest, 1300), pytest);
  expect(lost.filter((fact) => /^test_|Error|failed/.test(fact))).toEqual([]);
});

it("finds the failure inside one long line, and in a file that was asked for whole", () => {
  const output = `${"a ".repeat(50_000)}fatal: bad object${" b".repeat(50_000)}`;
  expect(shorten({ command: "cat log", exitCode: 1, output }, 600)).toContain("fatal: bad object");
});

it("gives a goal's retry the failures of nested Mocha suites, in about 2 KB", () => {
  const mocha = caseOf("corpus/mocha-nested");
  for (const maxChars of [2000, 10_000]) {
    const text = shorten(mocha, maxChars);
    expect([lostFrom(text, mocha), text.length < 2000]).toEqual([[], true]);
  }
});

it.each([600, 10_000])("ranks the end of a failure above its warnings, in %i characters", (maxChars) => {
  const recorded = caseOf("traps/warnings-then-cause");
  const trailer = "npm warn a\n".repeat(20);
  for (const output of [recorded.output, recorded.output + trailer])
    expect(lostFrom(shorten({ ...recorded, output }, maxChars), recorded)).toEqual([]);
});

it.each(["corpus/cp-verbose-french", "traps/german-errors"])("keeps the rarer lines of %s, in any language", (name) => {
  expect(lostFrom(shorten(caseOf(name), 4000), caseOf(name))).toEqual([]);
});

it("shows a long list at the end of a failure as far as the host would", () => {
  const paths = Array.from({ length: 250 }, (_, at) => `src/page-${at}.js`).join("\n");
  const output = `${noise((word) => `warning: ${word} is deprecated`)}\nThese files need formatting:\n${paths}\n`;
  expect(shorten({ command: "make", exitCode: 1, output }, 10_000)).toContain(`need formatting:\n${paths}\n`);
});

it("shows no match without the name of its file", () => {
  const output = noise((word, at) => `src/${Math.floor(at / 4)}.js:${at}:${at % 400 === 2 ? "Error: " : ""}${word}`);
  let file = "";
  for (const row of shorten({ command: "grep -rn a src", exitCode: 0, output }, 1500).split("\n")) {
    if (row.startsWith("src/")) file = row;
    else if (!row.startsWith("[")) expect(output).toContain(`${file}:${row}`);
  }
});

const rows = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => `${line(at)}\n`).join("");

it("keeps a cause that is printed first, above a flood of its effects", () => {
  const output = `Konfiguration fehlt: DB_URL\n${noise((word) => `error: worker ${word} stopped`)}`;
  expect(shorten({ command: "./start", exitCode: 1, output }, 4000)).toMatch(/^Konfiguration fehlt: DB_URL\n/);
});

it.each([
  ["Fehler: Datei kunden.csv fehlt", (at) => `Zeile ${at} wurde gelesen`],
  ["Fehler: Datei kunden.csv fehlt", (at) => `Kunde ${wordOf(at)} wurde gelesen`],
  ["FAIL adds\n  Expected: 4\n  Received: 3\n    at sum (src/sum.js:3:1)", (at) => `line ${at} of a dull log`],
  ["FAIL adds", (at) => `  ✓ handles error ${wordOf(at)} well`],
])("keeps %j in the middle of a flood", (cause, line) => {
  const output = stemmed(`${rows(9000, line)}${cause}\n${rows(9000, line)}`);
  expect(shorten({ command: "./check", exitCode: 1, output }, 4000)).toContain(`\n${cause}\n`);
});

it("finds the cause of a failure with too many lines to read, but leaves a printed file to the host", () => {
  const output = `${"a\n".repeat(MAX_LINES)}Datei fehlt\n${"b\n".repeat(1000)}`;
  const shownFor = (command: string) => replacementOf({ command, exitCode: 1, output }, claudeViewOf(output, 1));
  expect(shownFor("./load").text).toContain("Datei fehlt");
  expect(shownFor("./load").outChars).toBeLessThanOrEqual(10_000);
  expect(shownFor("cat log; false").reason).toBe("read");
});
