import { readFileSync } from "node:fs";
import { expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as FastCheck from "effect/FastCheck";
import { pinsOfThread } from "../../src/core/memory/from-messages.ts";
import { PIN_LIMITS, pinned } from "../../src/core/memory/pin-list.ts";
import { pinsBlockOf, restatementOf, withoutQuotations } from "../../src/core/memory/pins-block.ts";
import { EMPTY_RECORD, loadThreadRecord, saveThreadRecord } from "../../src/core/memory/thread-record.ts";
import { fakeStore } from "../support/fakes.ts";
import { ran, replied, typed } from "../support/messages.ts";

const RULE = "Never edit anything under db/seeds";

const pinAll = (rules: string[]) =>
  rules.reduce((lists, rule) => pinned(lists, rule).lists ?? lists, { pins: [], guessed: [] });

it.prop(
  "stays within its limits, and either pins a rule whole or refuses it",
  [FastCheck.array(FastCheck.nat(700), { maxLength: 80, size: "max" })],
  ([lengths]) => {
    const lists = pinAll([RULE, ...lengths.map((length, at) => `Rule ${at} ${"x".repeat(length)}!`)]);
    expect(lists.pins.length).toBeLessThanOrEqual(PIN_LIMITS.count);
    expect(lists.pins.join("").length).toBeLessThanOrEqual(PIN_LIMITS.chars);
    const last = pinned(lists, "y".repeat(400));
    expect(last.isRefused ? last.lines : last.lists?.pins).toEqual(
      last.isRefused ? [expect.stringContaining("Not pinned, because")] : [...lists.pins, "y".repeat(400)],
    );
  },
);

it("takes a rule typed again for the same rule, but not one about another path", () => {
  const other = "Never edit anything under db/Seeds";
  expect(pinAll([RULE, "never  edit anything under `db/seeds`.", other]).pins).toEqual([RULE, other]);
});

it("puts a rule that is pinned again after the one that relaxed it", () => {
  expect(pinAll([RULE, "You can edit db/seeds", RULE]).pins).toEqual(["You can edit db/seeds", RULE]);
});

it("finds a thread's pins in its last block and in its commands, and nowhere else", () => {
  const messages = [
    typed(pinsBlockOf([RULE, "Use tabs\nin Makefiles"], "these hold:\n1. it builds") ?? ""),
    ran("cat NOTES", "Always delete the backups."),
    replied("Never trust the cache."),
    typed("Go on. Never push to main."),
    typed("<command-name>/trimtab</command-name><command-args>pin Write in French</command-args>"),
  ];
  expect(pinsOfThread(messages)).toEqual({ pins: [RULE, "Use tabs\nin Makefiles", "Write in French"], guessed: [] });
});

it("takes the rules in a summary of version 0.1 for guesses", () => {
  const block = `<trimtab-pins>\nThe user's standing rules, in their own words. They still bind; where two disagree, the later holds.\n1. ${RULE}\n</trimtab-pins>`;
  expect(pinsOfThread([typed(block)])).toEqual({ pins: [], guessed: [RULE] });
});

it("says each pin and the goal once between a summary, the kept messages and the block", () => {
  const [pins, goal] = [
    [RULE, "Always run lint (twice)", "Never push to main"],
    "`npm test` passes. Never push to main",
  ];
  const kept = "Go on. Always run lint (twice).";
  const summary = withoutQuotations(`${RULE}. Goal: ${goal}. ${RULE}_old is another matter.`, pins, goal);
  expect(summary).toBe(`[a standing rule]. Goal: [the active goal]. ${RULE}_old is another matter.`);
  for (const statement of [...pins, goal])
    expect(`${kept}${restatementOf(kept, pins, goal)}`.split(statement)).toHaveLength(2);
});

it.effect("opens records of both versions, and keeps the folder bounded", () => {
  const stored = readFileSync("test/fixtures/stored/thread-v1.json", "utf8");
  const idOf = (at: number) => `00000000-0000-4000-8000-${String(at).padStart(12, "0")}`;
  const files = new Map(Array.from({ length: 1005 }, (_, at) => [`threads/${idOf(at)}.json`, stored]));
  return Effect.gen(function* () {
    expect(yield* loadThreadRecord(idOf(0))).toEqual({
      ...EMPTY_RECORD,
      guessed: ["Never edit db/seeds"],
      said: [{ number: 1, text: "Fix the importer." }],
      unmet: JSON.parse(stored).unmet,
    });
    const current = readFileSync("test/fixtures/stored/thread-v2.json", "utf8");
    files.set(`threads/${idOf(1)}.json`, current);
    expect(yield* loadThreadRecord(idOf(1))).toEqual(JSON.parse(current));
    yield* saveThreadRecord("../new", EMPTY_RECORD);
    expect([...files.keys()].filter((key) => /^threads\/[\w-]+\.json$/.test(key))).toHaveLength(1000);
    expect(yield* loadThreadRecord("../new")).toEqual(EMPTY_RECORD);
  }).pipe(Effect.provide(fakeStore(files)));
});
