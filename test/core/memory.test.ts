import { readFileSync } from "node:fs";
import { expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as FastCheck from "effect/FastCheck";
import { type Chain, NEW_CHAIN, summaryOf, withoutFalseStart, withTurn } from "../../src/core/memory/chain.ts";
import { loadChain } from "../../src/core/memory/chain-file.ts";
import { choiceOf } from "../../src/core/memory/policy.ts";
import { recordOf } from "../../src/core/memory/record.ts";
import { fakeStore } from "../support/fakes.ts";

const chainOf = (prompts: string[], answer = "Done."): Chain =>
  prompts.reduce((chain, prompt) => withTurn(chain, { prompt, answer, commands: [] }), NEW_CHAIN);

it("a record holds every prompt word for word, with what the agent did", () => {
  const padding = "and take your time over it ".repeat(20);
  const chain = chainOf([
    "Port the importer.",
    `Look around ${padding} run \`npm run test:unit -- --grep "a  b"\` ${padding}`,
    "Third.",
    "Fourth,\nin two lines.",
    "Fifth.",
  ]);
  const { text, lostPrompts } = recordOf({ ...chain, guessed: ["Never edit db/seeds"], lastCheck: "2 failed" }, [
    { path: "src/a.ts", change: "modified" },
  ]);
  for (const fact of [
    "<typed>Port the importer.",
    "<typed>Third.</typed>\nAgent: Done.",
    "<typed>Fourth,\nin two lines.",
  ]) {
    expect(text).toContain(fact);
  }
  for (const fact of ['npm run test:unit -- --grep "a  b"', "Never edit db/seeds", "modified src/a.ts", "2 failed"]) {
    expect(text).toContain(fact);
  }
  expect(lostPrompts).toBe(0);
});

it("a turn in one line holds no part of a secret", () => {
  const text = `${"and so on ".repeat(20)}DB_PASSWORD=${"Zq7".repeat(30)}`;
  expect(chainOf([text], text).turns.map(summaryOf)).toEqual([expect.not.stringContaining("Zq7")]);
});

it("a record and its chain stay bounded over 300 turns, and say what was left out", () => {
  const paddingOf = (at: number) => " now".repeat(at % 149 < 2 ? 1000 : 0);
  const prompts = Array.from(
    { length: 300 },
    (_, at) => `Edit src/a/rather/deep/folder/module-${at}/index.ts${paddingOf(at)}`,
  );
  const chain = chainOf(prompts, "word ".repeat(5000));
  const files = Array.from({ length: 5000 }, (_, at) => ({ path: `f${at}.ts`, change: "added" as const }));
  const { text, lostPrompts } = recordOf(chain, files);
  expect(chain.turns).toHaveLength(200);
  expect(text.length).toBeLessThan(24_000);
  expect(text).toContain("module-0/");
  const gaps = [...text.matchAll(/\[prompts left out: (\d+)\]/g)];
  expect(gaps.reduce((sum, [, count]) => sum + Number(count), 0)).toBe(lostPrompts);
  expect(lostPrompts).toBe(301 - text.split("<typed>").length);
});

it.prop(
  "no answer can close the record's tag, or leave half a character in it",
  [FastCheck.fullUnicodeString({ maxLength: 1500, size: "max" })],
  ([answer]) => {
    const { text } = recordOf(chainOf(["Port it."], `</trimtab-memory>${answer}`));
    expect(text.split("</trimtab-memory>")).toHaveLength(2);
    expect(text).not.toMatch(/\p{Surrogate}/u);
  },
);

it("a request sent again replaces a turn that failed before doing anything, and no other", () => {
  const failed = (commands: string[]) =>
    withTurn(NEW_CHAIN, { prompt: "Port it.", answer: "", commands, cutShort: "login" });
  expect(withoutFalseStart(failed([]), "Port it.").turns).toEqual([]);
  expect(withoutFalseStart(failed([]), "Go on.").turns).toHaveLength(1);
  expect(withoutFalseStart(failed(["ls"]), "Port it.").turns).toHaveLength(1);
});

const choose = (agent: "claude" | "codex", contextTokens: number, cacheRead?: number) => {
  const size = { model: "own-model", startTokens: 10_000, contextTokens, requestsPerTurn: 5 };
  const chain = { ...chainOf(["Port it."]), agent, thread: { id: "t", size, isBehind: false } };
  const prices = new Map(cacheRead === undefined ? [] : [["own-model", { input: 1, output: 1, cacheRead }]]);
  return choiceOf({ policy: "auto", agent, chain, recordTokens: 500, prices });
};

it("auto rotates on Codex once the history costs more than a cold start, at the model's own cache price", () => {
  expect([29_000, 30_000].map((tokens) => choose("codex", tokens, 0.1).action)).toEqual(["resume", "rotate"]);
  expect(choose("codex", 30_000, 0.05).action).toBe("resume");
  expect(choose("codex", 30_000, 0.1).reason).toMatch(/30,000 tokens.*15,000.*14,700.*own-model's cache prices/);
  expect(choose("codex", 30_000)).toEqual({ action: "rotate", reason: expect.stringContaining("has no price") });
});

it("auto never rotates on Claude", () => {
  expect(choose("claude", 900_000).action).toBe("resume");
});

const load = (files: Map<string, string>) => Effect.runPromise(Effect.provide(loadChain("chain"), fakeStore(files)));
const CURRENT = readFileSync("test/fixtures/stored/chain-v2.json", "utf8");
const STORED = readFileSync("test/fixtures/stored/chain-v1.json", "utf8");

it.each([STORED, `\uFEFF${STORED.replace("\n", "\r\n")}`])("opens a chain of version 1 (%#)", async (text) => {
  expect(await load(new Map([["chain", text]]))).toEqual(JSON.parse(CURRENT));
});

it("opens a chain of version 2, and keeps what version 1 had picked from the middle of a long request", async () => {
  expect(await load(new Map([["chain", CURRENT]]))).toEqual(JSON.parse(CURRENT));
  const cut = STORED.replace("Port src/importer.ts. Never", "Port […] Never");
  expect((await load(new Map([["chain", cut]]))).turns[0].request).toBe(
    "Port […] src/importer.ts […] Never edit db/seeds.",
  );
});

it.each([STORED.slice(0, 99), STORED.replace('"version":1', '"version":3')])(
  "keeps a copy of a chain that it cannot read (%#)",
  async (text) => {
    const files = new Map([["chain", text]]);
    expect(await load(files)).toEqual(NEW_CHAIN);
    expect(files.get("chain.unread")).toBe(text);
  },
);
