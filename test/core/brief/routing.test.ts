import { readdirSync, readFileSync } from "node:fs";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { expect, it } from "vitest";
import { labelledCasesOf } from "../../../src/core/brief/labelled.ts";
import { caseOfLabel, replay } from "../../../src/core/brief/replay.ts";
import { routeOf } from "../../../src/core/brief/route.ts";
import { QUICK_READER } from "../../../src/core/brief/triage.ts";
import { constraintsOf } from "../../../src/core/readers/request/constraints.ts";
import * as Reading from "../../../src/core/readers/request/reading.ts";
import { ModelError } from "../../../src/ports/model.ts";
import { fakeModel } from "../../support/fakes.ts";

const FILES = readdirSync("evals/routing").filter((name) => name.endsWith(".json"));
const casesOf = (name: string) =>
  Either.getOrThrow(labelledCasesOf(JSON.parse(readFileSync(`evals/routing/${name}`, "utf8"))));

it("stops calling a backend that is down, and lets no case pass for its work", async () => {
  let calls = 0;
  const down = fakeModel(() => new ModelError({ reason: "timeout", model: "m", message: `no reply ${++calls}` }));
  const cases = Array(10).fill(
    caseOfLabel({ prompt: "Add a flag to a.ts", routes: ["act"], pins: [], unsafeRewrites: [] }),
  );
  const result = await Effect.runPromise(
    Effect.provide(replay(cases, { backend: "openai", timeoutMs: 1 }, new Map()), down),
  );
  expect([calls, result.fallbacks.length, result.fallbacks[0]]).toEqual([3, 10, "no reply 1"]);
});

it.each(FILES)("meets the offline targets on %s", async (name) => {
  const result = await replay(casesOf(name).map(caseOfLabel), { backend: "offline", timeoutMs: 1 }, new Map()).pipe(
    Effect.provide(fakeModel(() => "unused")),
    Effect.runPromise,
  );
  expect(result.routeAccuracy.rate).toBeGreaterThanOrEqual(0.85);
  expect(result.pinRecall.rate).toBeGreaterThanOrEqual(0.9);
  expect(result.needlessQuestions.count).toBe(0);
  expect(result.wordsKept.rate).toBe(1);
  expect(result.unsafeRewritesRefused.count).toBe(result.unsafeRewritesRefused.of);
  expect(result.effort.sideCalls.calls).toBe(0);
});

it.each([
  ["why'd you pick zod", "answer"],
  ["Build times went up last week. Any idea why?", "answer"],
  ["Compare passwords in constant time in auth.py", "act"],
  ["Describe the new flag in the README", "act"],
  ["change the name", "clarify"],
  ["change the name to Ada", "act"],
])("routes %j to %s", (prompt, route) => {
  expect(routeOf(prompt, false).route).toBe(route);
});

it("asks, in the plugin too, about no clear request", () => {
  const isAsked = ({ prompt, history }) => QUICK_READER.read(prompt, history.length > 0).route === "clarify";
  const asked = FILES.flatMap(casesOf).filter(isAsked);
  expect(asked.filter(({ routes }) => !routes.includes("clarify"))).toEqual([]);
  expect(asked.map(({ prompt }) => prompt)).toContain("fix it");
});

/** Pasted output has the case and the spacing that its program gave it, so only typed requests are retyped. */
const TYPED = FILES.flatMap(casesOf)
  .filter(({ routes }) => !routes.includes("passthrough"))
  .map(({ prompt }) => prompt);

const lettersOf = (rules: ReadonlyArray<string>) => rules.map((rule) => rule.toLowerCase().replace(/[^\p{L}\d]/gu, ""));

it.each<[string, (text: string) => string]>([
  ["capitals", (text) => text.toUpperCase()],
  ["lower case", (text) => text.toLowerCase()],
  ["curly apostrophes", (text) => text.replace(/(?<=\w)'(?=\w)/g, "’")],
  ["no apostrophes", (text) => text.replace(/(?<=\w)['’](?=\w)/g, "")],
  ["CRLF and a byte-order mark", (text) => `\uFEFF${text.replace(/\r?\n/g, "\r\n")}\r\n`],
  ["no-break spaces", (text) => text.replaceAll(" ", "\u00A0")],
  ["double spaces", (text) => text.replaceAll(" ", "  ")],
])("gives the same route and rules with %s", (_, retype) => {
  const readingOf = (text: string) => [routeOf(text, false).route, lettersOf(constraintsOf(Reading.readingOf(text)))];
  expect(TYPED.filter((text) => String(readingOf(retype(text))) !== String(readingOf(text)))).toEqual([]);
});
