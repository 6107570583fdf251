import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Logger from "effect/Logger";
import { expect, it } from "vitest";
import { settingsOf } from "../../../src/core/domain/settings.ts";
import { screenRecovered } from "../../../src/core/thread/recovered-result.ts";
import { replayedResultOf } from "../../../src/core/thread/replayed-result.ts";
import { originalsInStateFolder } from "../../../src/core/thread/saved-output.ts";
import { receiveResult } from "../../../src/core/thread/tool-result.ts";
import { Originals } from "../../../src/ports/originals.ts";
import { Screen } from "../../../src/ports/screen.ts";
import { StoreError } from "../../../src/ports/store.ts";
import { fakeLedger, memoryStore } from "../../support/fakes.ts";
import { caseOf, lostFrom } from "../../support/preservation.ts";

const cargo = caseOf("corpus/cargo-test");
const bash = { ...cargo, tool: "Bash", callId: "call", view: { kind: "whole" } as const };
const matches = Array.from({ length: 40 }, (_, at) => `src/deep/folder/values.js:${at + 1}:needle(${at});`).join("\n");

const receive = (result, options = {}, faults = {}) => {
  const [files, entries] = [new Map(), []];
  const originals = Layer.succeed(Originals, { ...originalsInStateFolder(memoryStore(files)), ...faults });
  const layers = Layer.mergeAll(originals, fakeLedger(entries), Logger.remove(Logger.defaultLogger));
  const shown = Effect.runSync(
    Effect.provide(receiveResult({ ...bash, ...result }, settingsOf(options).settings), layers),
  );
  return { ...shown, files, entries };
};

it("saves the whole output, names it in the cut, keeps the host's words around it, and records the sizes", () => {
  const shown = receive({ before: "Exit code 101\n", after: "\nShell cwd was reset" });
  expect([...shown.files]).toEqual([[shown.savedAt?.replace("/state/", ""), cargo.output]]);
  expect(shown.text).toMatch(/^Exit code 101\n/);
  expect(shown.text.endsWith(`${shown.savedAt}]\nShell cwd was reset`)).toBe(true);
  expect(lostFrom(shown.text, cargo)).toEqual([]);
  expect(shown.entries).toMatchObject([{ hostChars: cargo.output.length + 34, shownChars: shown.text.length }]);
});

it("gives the same call the same bytes, and another call another file", () => {
  expect(receive({}).text).toBe(receive({}).text);
  expect(receive({ callId: "other" }).savedAt).not.toBe(receive({}).savedAt);
});

it("cuts nothing that it cannot save", () => {
  const shown = receive({}, {}, { save: () => new StoreError({ message: "full" }) });
  expect(shown).toMatchObject({ outcome: "unchanged", reason: "not-saved", text: cargo.output, entries: [] });
});

it("saves no second copy of what the host has saved", () => {
  const shown = receive({ savedAt: "/host/copy.txt", view: { kind: "preview", chars: 2_000 } });
  expect([shown.files.size, shown.text.includes("/host/copy.txt")]).toEqual([0, true]);
});

it("fits a failure into the room of the host's excerpt", () => {
  const pytest = caseOf("corpus/pytest-verbose");
  expect(receive({ ...pytest, view: { kind: "excerpt", chars: 900 } }).text.length).toBeLessThanOrEqual(900);
});

it("reads Grep's result as a search, and another tool's only when it is listed, but never Read's", () => {
  const outcomeOf = (tool, output, compressTools) => receive({ tool, command: undefined, output }, { compressTools });
  expect(outcomeOf("Grep", matches, []).format).toBe("search");
  expect(outcomeOf("mcp__ci__log", cargo.output, []).reason).toBe("not-listed");
  expect(outcomeOf("mcp__ci__log", cargo.output, ["mcp__ci__*"]).outcome).toBe("compressed");
  expect(outcomeOf("Read", cargo.output, ["*"]).reason).toBe("not-listed");
  expect(receive({}, { compress: false }).reason).toBe("not-listed");
});

it("replays a result to the same cut, with nothing saved", () => {
  const bare = (text) => text.replace(/whole output: .*/, "");
  expect(bare(replayedResultOf(bash, settingsOf({}).settings).text)).toBe(bare(receive({}).text));
});

const KEY = `sk-ant-api03-${"a1B2".repeat(12)}`;
const long = { ...bash, view: { kind: "preview", chars: 2_000 } as const, savedAt: "/host/copy.txt" };
const screen = (result, pass) =>
  Effect.runSync(
    Effect.provideService(screenRecovered(result), Screen, { pass: (output) => Effect.sync(() => pass(output)) }),
  );

it("masks and redacts recovered text, and then no longer points to the host's copy", () => {
  const output = `${cargo.output}heron ${KEY}\n`;
  const shown = receive(screen({ ...long, output }, (text) => text.replace("heron", "MASKED")));
  expect([shown.files.size, shown.text.includes("MASKED")]).toEqual([1, true]);
  expect(shown.text + [...shown.files.values()]).not.toMatch(/heron|a1B2|\/host\//);
  expect(screen(long, (text) => text)).toBe(long);
});

it("recovers nothing that the hooks cannot see, and asks them nothing about what they have seen or will not be cut", () => {
  expect(screen(long, () => undefined)).toBe("withheld");
  expect(screen(bash, expect.fail)).toBe(bash);
  expect(screen({ ...long, command: "cat log" }, expect.fail)).toBeUndefined();
});

it("has the hooks see a failure with too many lines to read, since a sample of it is shown", () => {
  const flood = {
    ...bash,
    exitCode: 1,
    output: `${"a\n".repeat(400_001)}heron`,
    view: { kind: "excerpt", chars: 10_000 },
  };
  expect(receive(screen(flood, (text) => text.replace("heron", "MASKED"))).text).toContain("a\nMASKED\n");
});
