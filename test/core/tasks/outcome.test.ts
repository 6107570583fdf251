import { readFileSync } from "node:fs";
import * as Effect from "effect/Effect";
import { expect, it } from "vitest";
import { capsLeftOf, haltOf, listOutcomeOf } from "../../../src/core/tasks/outcome.ts";
import { loadRecord } from "../../../src/core/tasks/record.ts";
import { fakeStore } from "../../support/fakes.ts";

const aside = (setback = {}) => ({ task: { number: 1 }, outcome: "set-aside", setback });
const met = { outcome: "met" };

it("stops a list only where the next task would fail too", () => {
  const perhaps = aside({ spreads: "perhaps" });
  expect(haltOf([aside(), aside(), aside()], {}, {})).toBeUndefined();
  expect(haltOf([perhaps, met, perhaps, perhaps], {}, {})).toBeUndefined();
  expect(haltOf([met, perhaps, perhaps, perhaps], {}, {})).toContain("3 tasks in a row");
  expect(haltOf([aside({ spreads: "surely" }), met], {}, {})).toContain("task 1");
});

it("holds the list to its caps", () => {
  const caps = { maxCostUsd: 2, maxTimeMs: 60_000 };
  const haltAt = (usd, ms) => haltOf([], caps, capsLeftOf(caps, { usd, ms }));
  expect([haltAt(1.99, 59_999), haltAt(2, 0), haltAt(0, 60_000)]).toEqual([
    undefined,
    "the list's cap of $2.00 is spent",
    "the list's cap of 1m has passed",
  ]);
});

it.each([
  [[met, { outcome: "skipped" }], "done"],
  [[met, { outcome: "not-started" }], "failed"],
  [[aside(), aside({ cause: "needs-person" })], "failed"],
  [[met, aside({ cause: "needs-person" })], "needs-person"],
  [[aside(), aside({ cause: "agent-failed" })], "agent-failed"],
])("ends %j as %s", (results, outcome) => expect(listOutcomeOf(results)).toBe(outcome));

it("opens a stored record whole, and refuses one that it cannot read", async () => {
  const text = readFileSync("test/fixtures/stored/tasks-v1.json", "utf8");
  const load = (stored) => Effect.runPromise(Effect.provide(loadRecord("a"), fakeStore(new Map([["a", stored]]))));
  expect(await load(text)).toEqual(JSON.parse(text));
  await expect(load('{"version":2}')).rejects.toThrow("/state/a is damaged or from a newer trimtab");
});
