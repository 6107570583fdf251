import { expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as FastCheck from "effect/FastCheck";
import { denseOf } from "../../../src/core/prune/dense.ts";
import { linesOf } from "../../../src/core/prune/numbered.ts";
import { resultPieceOf } from "../../../src/core/prune/pieces.ts";
import { repeatsOf, viewOf } from "../../../src/core/prune/repeats.ts";
import { thinResult } from "../../../src/core/thread/thinned-result.ts";
import { Originals } from "../../../src/ports/originals.ts";
import { StoreError } from "../../../src/ports/store.ts";
import { fakeLedger } from "../../support/fakes.ts";

const lineOf = (n) => `\tconst value${n} = compute(${n}); // a line of some length\r`;
const LINES = Array.from({ length: 60 }, (_, n) => lineOf(n));
const numbered = (lines, from = 1) => lines.map((line, at) => `${from + at}\t${line}`).join("\n");
const pieceOf = (text, { id = "new", tool = "Read", input = { file_path: "a.ts" }, isFailure = false } = {}) =>
  resultPieceOf({ id, tool, input }, text, isFailure);
const seeing = (...pieces) => viewOf(undefined, pieces, new Map());
const FIRST = pieceOf(numbered(LINES), { id: "first" });

const thin = (piece, { mode = "safe", tool = "Read", view = seeing(FIRST), isFull = false } = {}) => {
  const saved = new Map();
  const originals = {
    pathOf: (name) => Effect.succeed(`/saved/${name}`),
    save: (name, text) =>
      isFull ? new StoreError({ message: "full" }) : Effect.sync(() => saved.set(`/saved/${name}`, text)),
  };
  const text = thinResult({ tool, piece, isFileText: false, view: () => view }, mode).pipe(
    Effect.provideService(Originals, originals),
    Effect.provide(fakeLedger()),
    Effect.runSync,
  );
  return { text, saved };
};

it("shows an edited file's new lines exactly, between gaps that name the earlier lines, and saves the whole", () => {
  const edited = numbered(LINES.toSpliced(30, 1, "  changed ", "\tadded"));
  const { text, saved } = thin(pieceOf(edited));
  const [[path, whole]] = saved;
  expect(text.split("\n")).toEqual([
    `1\t${LINES[0]}`,
    "[trimtab: 28 lines as above in lines 2-29 of Read a.ts]",
    `30\t${LINES[29]}`,
    "31\t  changed ",
    "32\t\tadded",
    `33\t${LINES[31]}`,
    "[trimtab: 27 lines as above in lines 33-59 of Read a.ts]",
    `61\t${LINES[59]}`,
    `[trimtab left out repeats of first. Whole result: ${path}]`,
  ]);
  expect(whole).toBe(edited);
  expect(pieceOf(text)).toMatchObject({ leansOn: ["first"], wholeAt: path });
});

it.each([
  ["lines that differ in white space", pieceOf(numbered(LINES.map((line) => line.trim()))), {}],
  ["a failure", pieceOf(FIRST.text, { isFailure: true }), {}],
  ["a report", pieceOf(FIRST.text, { tool: "Agent" }), {}],
  ["a read that follows a pointer", pieceOf(FIRST.text, { input: { file_path: "/s/trimtab-0123456789.txt" } }), {}],
  ["what cannot be saved", pieceOf(FIRST.text), { isFull: true }],
  ["anything under off", pieceOf(FIRST.text), { mode: "off" }],
  ["lines that were pruned", pieceOf(FIRST.text), { view: viewOf(seeing(FIRST), [FIRST], new Map([["first", ""]])) }],
  ["lines that were summarised away", pieceOf(FIRST.text), { view: viewOf(seeing(FIRST), [], new Map()) }],
  [
    "lines that the host has cleared",
    pieceOf(FIRST.text),
    { view: viewOf(seeing(FIRST), [pieceOf("[cleared]", { id: "first" })], new Map()) },
  ],
])("passes on %s whole", (_, piece, options) => {
  expect(thin(piece, options).text).toBe(piece.text);
});

const file = FastCheck.array(FastCheck.tuple(FastCheck.nat(50), FastCheck.nat(30)), { maxLength: 6 }).map((runs) =>
  runs.flatMap(([start, length]) => (length < 3 ? ["", "}"] : LINES.slice(start, start + length))),
);

it.prop(
  "gives back every line from the gaps and the earlier result",
  [file, file, FastCheck.boolean()],
  ([a, b, isThin]) => {
    const earlier = isThin ? denseOf("Read", numbered(a, 7), true) : numbered(a, 7);
    const whole = numbered(b);
    const { text = whole } = repeatsOf(seeing(pieceOf(earlier)), "Read", whole) ?? {};
    const filled = text.split("\n").flatMap((line) => {
      const [, from, to] = /^\[trimtab: \d+ lines as above in lines (\d+)-(\d+)/.exec(line) ?? [];
      return from ? a.slice(Number(from) - 7, Number(to) - 6) : linesOf(line, true).bare;
    });
    expect(filled.join("\n")).toBe(b.join("\n"));
  },
);

it("under max, numbers every tenth line and the edges, unless the file's own lines look numbered", () => {
  const { text } = thin(pieceOf(numbered(LINES.slice(0, 22), 5)), { mode: "max", view: seeing() });
  expect(text.match(/^\d+(?=\t)/gm)).toEqual(["5", "10", "20", "26"]);
  expect(linesOf(text, true).bare).toEqual(LINES.slice(0, 22));
  const table = numbered(LINES.map((line, at) => `${at}\t${line}`));
  expect(denseOf("Read", table, true)).toBe(table);
});

it("under max, takes the white space out of JSON and changes no value, but leaves a file's JSON exact", () => {
  const json = '{\n  "id": 12345678901234567890,\n  "a": 1.0,\n  "a": "two  \\" spaces\\\\",\n  "b": [ ]\n}\n';
  expect(denseOf("Bash", json, false)).toBe('{"id":12345678901234567890,"a":1.0,"a":"two  \\" spaces\\\\","b":[]}');
  expect(denseOf("Bash", json, true)).toBe(json);
  expect(denseOf("Bash", "[1] 4021\n[2] 4022", false)).toBe("[1] 4021\n[2] 4022");
});

it("finds a repeat behind the numbers of nl, and not behind a column of other numbers", () => {
  const view = seeing(pieceOf(LINES.join("\n"), { tool: "Bash", input: { command: "cat a.ts" } }));
  expect(repeatsOf(view, "Bash", `${numbered(LINES, 41)}\n`).text).toBe(
    `41\t${LINES[0]}\n[trimtab: 58 lines as above in Bash cat a.ts]\n100\t${LINES[59]}\n`,
  );
  expect(repeatsOf(view, "Bash", LINES.map((line, at) => `${at * at}\t${line}`).join("\n"))).toBeUndefined();
});

it("says which call it means when a later one of the same name showed other lines", () => {
  const changed = pieceOf(numbered(LINES.with(30, "changed")), { id: "changed" });
  const history = [FIRST, changed, pieceOf("1\tempty", { id: "emptied" })];
  for (const view of [seeing(...history), viewOf(undefined, history, new Map([["changed", ""]]))])
    expect(repeatsOf(view, "Read", FIRST.text).text).toContain("lines 2-59 of Read a.ts (3 such calls back)]");
});
