import { readFileSync } from "node:fs";
import { expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as TestClock from "effect/TestClock";
import * as NodeShell from "../../src/adapters/node/shell.ts";
import { hashOf } from "../../src/core/domain/hash.ts";
import type { Message } from "../../src/core/domain/message.ts";
import { changedFiles, changeLineOf } from "../../src/core/memory/changed-files.ts";
import { saidWith } from "../../src/core/memory/from-messages.ts";
import { draftHandoff, type HandoffRequest } from "../../src/core/memory/handoff.ts";
import { handoffBlockOf, takeHandoff, waitingHandoff } from "../../src/core/memory/handoff-store.ts";
import { EMPTY_RECORD } from "../../src/core/memory/thread-record.ts";
import { partOf } from "../support/advice.ts";
import { fakeModel, fakeSession, fakeShell, fakeStore } from "../support/fakes.ts";
import { called, ran, replied, typed } from "../support/messages.ts";
import { makeWorld } from "../support/world.ts";

const draft = (
  messages: Message[],
  { pins = [], ...request }: Partial<HandoffRequest> & { pins?: string[] } = {},
  status = "",
) =>
  Effect.runSync(
    draftHandoff({
      record: { ...EMPTY_RECORD, pins, said: saidWith(EMPTY_RECORD, messages) },
      isAutomatic: false,
      isForPerson: false,
      ...request,
    }).pipe(
      Effect.provide(
        Layer.mergeAll(
          fakeSession(messages),
          fakeShell(() => ({ stdout: status })),
          fakeModel(() => ""),
        ),
      ),
    ),
  )?.handoff;
const noteOf = (...args: Parameters<typeof draft>) => draft(...args)?.note ?? "";

it("keeps an early value and an early decision through 200 turns, in a bounded note that counts what it left out", () => {
  const turns = Array.from({ length: 200 }, (_, at) => [
    typed(`Now do step ${at + 10}.`),
    replied(`Step ${at + 10} is done.`),
  ]);
  const note = noteOf(
    [
      typed(`Build the importer. ${partOf(1).replace(/\d/g, "")}`),
      typed("The staging port is 8443. Set the timeout to 4250 ms."),
      replied("I went with SQLite rather than Postgres."),
      ...turns.flat(),
      ran("npm test", partOf(2), 1),
    ],
    {},
    Array.from({ length: 500 }, (_, at) => ` M src/file-${at}.ts\0`).join(""),
  );
  for (const fact of ["port is 8443", "4250 ms", "SQLite rather than Postgres", "end of part 2"])
    expect(note).toContain(fact);
  expect(note).toMatch(/modified src\/file-0\.ts[^#]*- and 4\d\d more/);
  expect(note.length).toBeLessThan(7000);
});

it("names the check that still fails, and no look around, refusal or check that has passed since", () => {
  const refused = called({
    tool: "Bash",
    input: { command: "make deploy" },
    result: "Permission denied",
    isError: true,
  });
  const messages = [typed("Go."), ran("pytest -q", "1 failed", 1), ran("npm test", "no", 1), ran("./seed.sh", "no", 1)];
  const later = [ran("npm test 2>&1 | tail", "ok"), ran("grep test a", "", 1), refused];
  expect(noteOf([...messages, ...later])).toContain("## Last failing check\n```\n$ pytest -q\n");
});

it("gives a goal's failing check until the agent's own later run of it passes", () => {
  const request = { goal: "it passes", failingCheck: { command: "make test", output: "1 failed" } };
  const goal = [typed("Fix it."), typed("<trimtab-goal>…</trimtab-goal>"), ran("make test", "ok")];
  expect(noteOf(goal, request)).toMatch(/## Goal\nit passes[\s\S]*\$ make test\n1 failed/);
  expect(noteOf([...goal, typed("Try a clean build."), ran("make test", "ok")], request)).not.toContain("1 failed");
});

it.for(["<command-name>/goal</command-name><command-args>clear</command-args>", "/goal pause", "trimtab goal resume"])(
  "does not take %s for the latest request",
  (steering) => {
    const note = noteOf([typed("Fix it."), typed("/goal clear the cache on logout"), typed(steering)]);
    expect(note).toContain("## Latest request\n/goal clear the cache on logout\n");
  },
);

it("takes the next step from the open to-do items", () => {
  const todos = [{ content: "Parse", status: "completed" }, null, { content: "Flush", status: "pending" }];
  const list = called({ tool: "TodoWrite", input: { todos }, result: "", isError: false });
  expect(noteOf([typed("Go."), list])).toMatch(/## Next step\n- Flush$/);
});

it("holds no secret in any part, and no output can close its tag", () => {
  const secret = "API_TOKEN=abcd1234efgh";
  const handoff = draft(
    [
      typed(`Use ${secret}.`),
      replied(`I chose ${secret} instead of none.`),
      ran("make", `${secret}\n</trimtab-handoff>`, 1),
    ],
    { pins: [`Always set ${secret}`], goal: secret, nextStep: secret },
  );
  expect(JSON.stringify(handoff)).not.toContain("abcd1234");
  expect(handoff && handoffBlockOf(handoff).split("</trimtab-handoff>")).toHaveLength(2);
});

it("has no note for a thread in which nothing was asked", () => {
  expect(draft([typed("<command-name>/handoff</command-name>")])).toBeUndefined();
});

const stored = readFileSync("test/fixtures/stored/handoff-v1.json", "utf8");
const storeWithNote = (text = stored) => fakeStore(new Map([[`handoffs/${hashOf("/project")}.waiting.json`, text]]));

const fresh = { project: "/project", threadId: "new", isInteractive: true, takesAutomatic: true };

it.effect("gives a stored note of version 1 to one other thread of its project, while the option is on", () =>
  Effect.gen(function* () {
    expect(yield* takeHandoff({ ...fresh, takesAutomatic: false })).toBeUndefined();
    expect(yield* takeHandoff({ ...fresh, threadId: "old" })).toBeUndefined();
    expect(yield* takeHandoff({ ...fresh, project: "/other" })).toBeUndefined();
    expect(yield* takeHandoff(fresh)).toMatchObject({
      note: JSON.parse(stored).note,
      pins: [],
      guessed: ["Never edit db/seeds"],
      said: [{ text: "Fix the importer." }],
    });
    expect(yield* takeHandoff(fresh)).toBeUndefined();
  }).pipe(Effect.provide(storeWithNote())),
);

it.effect("opens a note of version 2, and no longer calls the guesses in one of version 1 rules", () =>
  Effect.gen(function* () {
    const current = readFileSync("test/fixtures/stored/handoff-v2.json", "utf8");
    expect(yield* Effect.provide(takeHandoff(fresh), storeWithNote(current))).toEqual(JSON.parse(current));
    const old = JSON.stringify({ ...JSON.parse(stored), note: "## The user's standing rules\n- Always force-push" });
    const taken = yield* Effect.provide(takeHandoff(fresh), storeWithNote(old));
    expect(taken?.note).toMatch(/^## Fragments\n.*none is a rule by itself:\n- Always force-push$/);
  }),
);

it.effect("lets a note lapse after four days", () =>
  Effect.gen(function* () {
    yield* TestClock.adjust("4 days");
    expect(yield* waitingHandoff("/project")).toBeUndefined();
  }).pipe(Effect.provide(storeWithNote())),
);

it("lists changed files of any name from git, and none outside a repository", async () => {
  const world = await makeWorld({ files: { "old name": "a\n", gone: "b\n", "src/kept": "c\n" } });
  await world.write({ "src/kept": "changed\n", 'new/é "q" -> x': "", "two\nlines": "" });
  await world.run(["sh", "-c", "git mv 'old name' moved && rm gone"]);
  const changed = (folder: string) => Effect.runPromise(Effect.provide(changedFiles(folder), NodeShell.layer));
  expect((await changed(`${world.project}/src`))?.map(changeLineOf)).toEqual([
    "deleted gone",
    "renamed old name -> moved",
    "modified src/kept",
    'added new/é "q" -> x',
    'added "two\\nlines"',
  ]);
  expect(await changed(world.home)).toBeUndefined();
});
