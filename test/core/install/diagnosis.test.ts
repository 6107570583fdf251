import { expect, it } from "vitest";
import { type Trial, trialFindingsOf } from "../../../src/core/install/diagnosis.ts";
import { firstCallLineOf, hookLogOf } from "../../../src/core/install/hook-log.ts";

const KNOWN = { tools: ["Bash", "Read", "Monitor"], sections: ["memory"] };
const EXPECTED = { tools: ["Bash", "Read"], sections: ["memory"] };

/** The debug log of one process, whose plugin hooks `hooked` and hears of `heard`. */
const logOf = (hooked: string[], heard: string[]) =>
  heard
    .map((event, at) => {
      const unheard = hooked.filter((it) => !heard.slice(0, at + 1).includes(it));
      return `[DEBUG] trimtab: ${firstCallLineOf(event, unheard)}\n`;
    })
    .join("");

const HOOKED = ["session.start", "tool.call", "ui.render"];
const SOUND_LOG = logOf(HOOKED, ["session.start", "tool.call"]);

/** The findings that are not ok. */
const troubleOf = (changed: Partial<Trial>) => {
  const sound = { stockChars: 1000, leanChars: 420, isGuarded: false, ids: EXPECTED, hooks: hookLogOf(SOUND_LOG) };
  return trialFindingsOf({ ...sound, verdict: "trimtab: goal met after 1 turn", ...changed }, KNOWN, EXPECTED)
    .filter(({ status }) => status !== "ok")
    .map(({ status, check, detail }) => `${status}: ${check}: ${detail}`);
};

it("passes a sound trial, in which only a terminal's hook is silent and an optional id is absent", () => {
  expect(troubleOf({})).toEqual([]);
});

it("names the ids that are new and those that have gone, and fails nothing for them", () => {
  expect(troubleOf({ ids: { tools: ["Bash", "Monitor", "Teleport"], skills: ["tidy"] } })).toEqual([
    "note: host ids: new, and passed on unchanged: tools Teleport; skills tidy",
    "note: host ids: gone: tools Read; sections memory",
  ]);
});

it("fails a hook that fired in none of the runs", () => {
  const silent = logOf(HOOKED, ["session.start"]);
  expect(troubleOf({ hooks: hookLogOf(silent) })).toEqual(["failed: hooks: tool.call never fired"]);
  expect(troubleOf({ hooks: hookLogOf(silent + SOUND_LOG) })).toEqual([]);
});

it("fails a feature that failed open, and says so once", () => {
  const skipped = "[DEBUG] trimtab: pins was skipped at prompt.submit: the disk is full\n";
  expect(troubleOf({ hooks: hookLogOf(SOUND_LOG + skipped + skipped) })).toEqual([
    "failed: hooks: pins was skipped at prompt.submit: the disk is full",
  ]);
});

it("blames nothing on the plugin that an organisation's guard keeps from it", () => {
  const hooks = hookLogOf(logOf([...HOOKED, "prompt.compose", "classic.Stop"], ["session.start", "tool.call"]));
  expect(troubleOf({ hooks, ids: {}, isGuarded: true })).toEqual([]);
  expect(troubleOf({ hooks })).toEqual(["failed: hooks: prompt.compose never fired; classic.Stop never fired"]);
});

it("notes a start that has grown, and fails one that saves nothing or could not be measured", () => {
  expect(troubleOf({ leanChars: 425 })).toEqual([]);
  expect(troubleOf({ leanChars: 600 })).toEqual(["note: lean start: 0.60 of stock (600 of 1000 characters)"]);
  expect(troubleOf({ leanChars: 1000 })).toEqual([expect.stringContaining("failed: lean start")]);
  expect(troubleOf({ leanChars: 0, stockChars: 0 })).toEqual([expect.stringContaining("failed: lean start")]);
});

it.each([
  ["trimtab: goal not met: out of turns", "goal not met: out of turns"],
  ["", "the scripted goal gave no verdict"],
])("fails a goal whose last line is %j", (verdict, detail) => {
  expect(troubleOf({ verdict })).toEqual([`failed: goal: ${detail}`]);
});

it("blames nothing else when the plugin did not load", () => {
  expect(troubleOf({ hooks: hookLogOf(""), leanChars: 1000, verdict: "Done." })).toEqual([
    "failed: plugin: this Claude Code did not load it",
  ]);
});
