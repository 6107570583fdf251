import { describe, expect, it } from "vitest";
import { compress } from "../../../src/core/readers/output/compress.ts";

const cut = (output: string, more = {}) => compress({ command: "make", exitCode: 0, output, ...more }).text;
const times = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join("\n");
const entries = (count: number, line: (at: number) => string) =>
  times(count, (at) => `2026-01-01 10:00:${10 + (at % 50)} ${line(at)}`);

describe("a log that the host would show whole", () => {
  it("loses no entry that differs in more than its time", () => {
    const output = entries(400, (at) => (at % 4 === 0 ? `ERROR order ${at} was not saved` : `INFO served ${at}`));
    expect(cut(output)).toBe(output);
  });

  it("is as long as the host says", () => {
    const output = entries(1000, (at) => `INFO served ${at}`);
    expect(cut(output, { isShownWhole: true })).toBe(output);
    expect(cut(output.slice(0, 30_000))).toHaveLength(30_000);
    expect(cut(output.slice(0, 10_000), { exitCode: 1 })).toHaveLength(10_000);
    expect(cut(output.slice(0, 30_001)).length).toBeLessThan(2_000);
  });

  it("counts identical errors between identical lines, with a time or without", () => {
    const lineOf = (at: number) => (at % 2 ? "ERROR connection refused" : "INFO connecting to the database");
    expect(cut(entries(80, lineOf)).match(/\[\+38 like this/g)).toHaveLength(2);
    expect(cut(times(80, lineOf))).toContain("[the last 2 lines, repeated ×38]");
  });

  it("keeps two errors with one headline apart when their traces differ", () => {
    const trace = (at: number) => `ERROR request broke\n    at ${at === 20 ? "rare" : "usual"} (app.js:1:1)`;
    expect(cut(entries(40, trace))).toContain("request broke\n    at rare");
  });

  it.each([
    ["a bar", (at) => `${at}%|${"█".repeat(at / 10)}| ${at}/100 [00:01, 3.2it/s]`, /^100%.*100\/100/],
    ["a bare number", (at) => `${at * 1000}`.padStart(12), /^ *100000\n/],
    ["a count", (at) => `Copied ${(at * 1234).toLocaleString("en")} bytes`, /^Copied 123,400 bytes\n/],
  ])("shows the last value of %s that is redrawn", (_, drawingOf, last) => {
    expect(cut(`${times(101, drawingOf).replaceAll("\n", "\r")}\nDone\n`)).toMatch(last);
  });
});

describe("a log that the host would cut", () => {
  it("keeps a rare state and a freak number among routine lines", () => {
    const text = cut(
      entries(
        2000,
        (at) => `INFO job ${at % 900} ${at === 77 ? "lost" : "done"} in ${at === 211 ? 90_000 : at % 40}ms`,
      ),
    );
    expect(text).toMatch(/job 77 lost.*job 211 done in 90000ms/s);
    expect(text.length).toBeLessThan(2_000);
  });

  it("keeps every error, and takes a count of none for routine", () => {
    const text = cut(times(2000, (at) => `batch ${at} stored, errors=${at % 10 === 5 ? at : 0}`));
    expect(text.match(/errors=[1-9]/g)).toHaveLength(200);
    expect(text).not.toContain("batch 1001 ");
  });

  it.each([
    ["The following tests FAILED:", (at: number) => `\t${at} - rounding_case_${at} (Timeout)`],
    ["Fehlgeschlagen:", (at: number) => `${at}) Warenkorb, Zeile ${at}`],
  ])("keeps each item under %j, wherever it stands", (heading, item) => {
    const chunks = times(900, (at) => `copied chunk ${at}`);
    const text = cut(`${chunks}\n${heading}\n${times(60, item)}\n${chunks}`, { exitCode: 1 });
    expect(text).toContain(`${heading}\n${times(60, item)}`);
    expect(text.length).toBeLessThanOrEqual(10_000);
  });

  it("keeps the lines that the user asked for", () => {
    expect(
      cut(
        times(3000, (at) => `copied chunk ${at}`),
        { keepLines: ["CHUNK 1500"] },
      ),
    ).toContain("chunk 1500\n");
  });

  it("leaves the rows of a table to the host", () => {
    const output = times(3000, (at) => `2026-03-02 10:10:00,${at}`);
    expect(cut(output)).toBe(output);
  });
});
