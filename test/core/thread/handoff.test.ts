import { expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as FastCheck from "effect/FastCheck";
import { settingsOf } from "../../../src/core/domain/settings.ts";
import { promptsInBlock } from "../../../src/core/memory/prompts-block.ts";
import { keepChecks } from "../../../src/core/thread/checks.ts";
import { noteThread } from "../../../src/core/thread/facts.ts";
import { answerHandoff, pickUpNote, writeNoteIfDue } from "../../../src/core/thread/handoff.ts";
import { answerPinCommand } from "../../../src/core/thread/pin-command.ts";
import { ran } from "../../support/messages.ts";
import { makeThread } from "../../support/thread.ts";

const { settings } = settingsOf({ handoff: true });
const noteOf = (thread) => thread.run(answerHandoff("", settings)).join("\n");

const threadOf = (threadId: string, isInteractive: boolean, files?: Map<string, string>) => {
  const thread = makeThread({ threadId, files });
  thread.run(noteThread({ isInteractive }));
  return thread;
};

it("keeps a person's note from a script, and hands the person its prompts and pins", () => {
  const old = threadOf("old", true);
  old.type("Fix the importer.", "Batches hold 4250 rows.");
  old.run(answerPinCommand("pin Never push", "/trimtab"));
  expect(noteOf(old)).toContain("`claude -p` run leaves it alone");

  const script = threadOf("script", false, old.files);
  expect(script.run(pickUpNote(settings))).toBeUndefined();
  script.type("Write a commit message.");
  script.run(writeNoteIfDue(Effect.succeed(100), settings));

  const fresh = threadOf("fresh", true, old.files);
  expect(fresh.run(pickUpNote(settings))?.block).toContain("Batches hold 4250 rows.");
  fresh.type("go on");
  const summary = fresh.compact();
  expect(promptsInBlock(summary)).toEqual(["Fix the importer.", "Batches hold 4250 rows.", "go on"]);
  expect(summary).toContain("1. Never push");
});

it("gives a script's note to the next script, and puts it back when the prompt is not sent", () => {
  const old = threadOf("old", false);
  old.type("Fix the importer.");
  noteOf(old);
  const next = threadOf("next", false, old.files);
  next.run(next.run(pickUpNote(settings)).putBack);
  expect(next.run(pickUpNote(settings))?.block).toContain("Fix the importer.");
  expect(threadOf("third", true, old.files).run(pickUpNote(settings))).toBeUndefined();
});

const met = (command: string) =>
  keepChecks({ phase: "met", failures: [], plan: { condition: "it passes", checks: [{ kind: "run", command }] } });
const fail = (thread, command: string) => thread.host.messages.push(ran(command, "expected 3, got 2", 1));

it.prop(
  "reports the agent's failure exactly when no goal's check has passed since",
  [FastCheck.array(FastCheck.constantFrom("fail", "goal", "fail in a goal", "compact", "restart"), { maxLength: 8 })],
  ([events]) => {
    const thread = makeThread();
    thread.type("Fix the importer.");
    for (const event of events) {
      if (event === "compact") thread.compact();
      else if (event === "restart") thread.restart();
      else thread.type(event === "fail" ? "Run the tests." : "/goal `npm test` passes");
      if (event.startsWith("fail")) fail(thread, "npm test 2>&1 | tail");
      if (event.endsWith("goal")) thread.run(met("npm run lint && npm test"));
    }
    const isFailing = events.findLast((event) => event !== "compact" && event !== "restart") === "fail";
    expect(noteOf(thread).includes("expected 3, got 2")).toBe(isFailing);
  },
  { fastCheck: { numRuns: 150 } },
);

it("keeps the failure of another command, and says what has passed since", () => {
  const thread = makeThread();
  thread.type("/goal `make` passes");
  fail(thread, "make lint");
  thread.run(met("make"));
  expect(noteOf(thread)).toMatch(/\$ make lint[\s\S]*a goal has since seen `make` pass/);
});

it("takes a failure out of a note that was already waiting when the check passed", () => {
  const thread = makeThread();
  thread.type("Fix the importer.");
  fail(thread, "npm test");
  expect(noteOf(thread)).toContain("Make the failing check pass");
  thread.type("/goal `npm test` passes");
  thread.run(met("npm test"));
  const { block } = makeThread({ threadId: "fresh", files: thread.files }).run(pickUpNote(settings));
  expect(block).toContain("`npm test` has passed since");
  expect(block).not.toMatch(/expected 3|Make the failing/);
});
