import { describe, expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import * as TestClock from "effect/TestClock";
import { Refusal } from "../../../src/core/goal/admission.ts";
import { finalTextOf } from "../../../src/core/goal/wording.ts";
import { threadFacts } from "../../../src/core/thread/facts.ts";
import { makeGoalKeeper } from "../../../src/core/thread/goal.ts";
import { obeyGoal } from "../../../src/core/thread/goal-command.ts";
import { Model } from "../../../src/ports/model.ts";
import { ADVISOR, ANSWERED, fakeProject } from "../../support/fake-goal.ts";

describe("a goal's command", () => {
  it.effect("sets, pauses, resumes and clears, and names each start for what it is", () => {
    const project = fakeProject();
    const keeper = makeGoalKeeper({});
    return Effect.gen(function* () {
      const replies = yield* Effect.forEach(["`./check` passes", "pause", "resume", "resume", "", "clear"], (words) =>
        obeyGoal(keeper, words, {}),
      );
      expect(replies.map(({ goal, start }) => [goal?.phase, start?.title])).toEqual([
        ["working", "goal set"],
        ["paused", undefined],
        ["working", "goal resumed"],
        ["working", undefined],
        ["working", undefined],
        ["cleared", undefined],
      ]);
      expect((yield* Effect.flip(obeyGoal(keeper, "resume", {}))).message).toContain("no goal to resume");
    }).pipe(Effect.provide(project.ports));
  });

  it.effect("holds a resumed goal to the rules as they are now, and asks again", () => {
    const project = fakeProject();
    const keeper = makeGoalKeeper({});
    const refusing = { allow: (commands) => new Refusal({ message: `not ${commands}` }) };
    return Effect.gen(function* () {
      yield* obeyGoal(keeper, "`./check` passes", refusing);
      yield* obeyGoal(keeper, "pause", refusing);
      project.decision = "ask";
      expect((yield* Effect.flip(obeyGoal(keeper, "resume", refusing))).message).toBe("not ./check");
      project.decision = "deny";
      expect((yield* Effect.flip(obeyGoal(keeper, "resume", {}))).message).toContain("deny `./check`");
      expect((yield* keeper.goal)?.phase).toBe("paused");
    }).pipe(Effect.provide(project.ports));
  });
});

describe("a turn's end", () => {
  it.effect.each([
    ["sonnet", "sonnet"],
    ["haiku", undefined],
  ])("gives the judgeModel %s to the backend as %s", ([judgeModel, sent]) => {
    const project = fakeProject();
    const keeper = makeGoalKeeper({ judgeModel });
    return Effect.gen(function* () {
      yield* obeyGoal(keeper, "it is tidy", {});
      expect(yield* keeper.tell(ANSWERED)).toMatchObject({ outcome: "met" });
      expect(project.asked.map(({ model }) => model)).toEqual([sent]);
    }).pipe(Effect.provide(project.ports));
  });

  it.effect("asks the advisor once on a stall, with the failure, and tells the thread what fails", () => {
    const project = fakeProject();
    const keeper = makeGoalKeeper({ advisor: ADVISOR });
    return Effect.gen(function* () {
      yield* obeyGoal(keeper, "`./check` passes", {});
      yield* keeper.tell(ANSWERED);
      expect((yield* threadFacts).failingCheck).toEqual({ command: "./check", output: "1 failed" });
      expect(yield* keeper.tell(ANSWERED)).toMatchObject({ text: expect.stringContaining("Look again.") });
      expect(yield* keeper.tell(ANSWERED)).toMatchObject({ outcome: "stalled" });
      expect(project.asked).toMatchObject([{ model: "opus", prompt: expect.stringContaining("1 failed") }]);
    }).pipe(Effect.provide(project.ports));
  });

  it.effect("runs no check when the place for checks cannot be had", () => {
    const project = fakeProject();
    return Effect.gen(function* () {
      const first = makeGoalKeeper({});
      yield* first.open;
      yield* obeyGoal(first, "`./check` passes", {});
      const second = makeGoalKeeper({ checkShell: Effect.fail("no sandbox") });
      yield* second.open;
      yield* Effect.exit(second.tell(ANSWERED));
      expect([project.runs, (yield* second.goal)?.phase === "met"]).toEqual([0, false]);
    }).pipe(Effect.provide(project.ports));
  });
});

it.effect("a saved goal goes on in another process, and is forgotten once it is met", () => {
  const project = fakeProject();
  const opened = Effect.tap(
    Effect.sync(() => makeGoalKeeper({}, { mustSave: true })),
    ({ open }) => open,
  );
  const saved = () => [...project.files.keys()].filter((key) => key.startsWith("goals/"));
  return Effect.gen(function* () {
    yield* obeyGoal(yield* opened, "`./check` passes", {});
    expect(yield* (yield* opened).tell(ANSWERED)).toMatchObject({ kind: "prompt" });
    yield* (yield* opened).abandon("it was closed");
    expect(yield* (yield* opened).tell(ANSWERED)).toBeUndefined();
    yield* obeyGoal(yield* opened, "resume", {});
    expect(saved()).toHaveLength(1);
    project.report = "ok";
    expect(yield* (yield* opened).tell(ANSWERED)).toMatchObject({ outcome: "met", goal: { turns: 2 } });
    expect(saved()).toEqual([]);
  }).pipe(Effect.provide(project.ports));
});

it.effect.each([
  ["the judge", "it is tidy"],
  ["the advisor", "`./check` passes"],
])("%s does not outlast --max-time", ([, condition]) => {
  const keeper = makeGoalKeeper({ advisor: ADVISOR });
  return Effect.gen(function* () {
    yield* obeyGoal(keeper, `${condition} --max-time 10s`, {});
    const ending = yield* Effect.fork(Effect.zipRight(keeper.tell(ANSWERED), keeper.tell(ANSWERED)));
    yield* TestClock.adjust("10 seconds");
    yield* Fiber.join(ending);
    expect((yield* keeper.goal)?.phase).toBe("out-of-time");
  }).pipe(Effect.provideService(Model, { complete: () => Effect.never }), Effect.provide(fakeProject().ports));
});

it.effect("a rule about files is not taken on where changes cannot be seen, and a pass there says so", () => {
  const project = Object.assign(fakeProject(), { report: "ok" });
  const keeper = makeGoalKeeper({});
  return Effect.gen(function* () {
    expect(yield* obeyGoal(keeper, "`./check` passes --protect a", {})).toMatchObject({
      start: undefined,
      goal: { reason: expect.stringContaining("changes cannot be seen here") },
    });
    yield* obeyGoal(keeper, "`./check` passes", {});
    expect(finalTextOf((yield* keeper.tell(ANSWERED)).goal)).toMatch(/would not be seen.*\n.*goal met.*passed$/);
  }).pipe(Effect.provide(project.ports));
});
