import { expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import * as Layer from "effect/Layer";
import * as TestClock from "effect/TestClock";
import { NO_USAGE } from "../../src/core/domain/usage.ts";
import { planOf } from "../../src/core/goal/plan.ts";
import { NEW_CHAIN } from "../../src/core/memory/chain.ts";
import { splitOf } from "../../src/core/run/plugin-calls.ts";
import type { RunRequest } from "../../src/core/run/request.ts";
import { run } from "../../src/core/run/workflow.ts";
import { Agent, AgentError, type Turn, type TurnRequest } from "../../src/ports/agent.ts";
import { fakeLedger, fakeModel, fakePermission, fakeScreen, fakeShell, fakeStore } from "../support/fakes.ts";

const spent = (fresh: number, model = "own-model") => ({ model, usage: { ...NO_USAGE, fresh } });
const turnOf = (given: Partial<Turn> = {}): Turn => ({
  ...{ thread: { id: "thread" }, answer: "Done.", messages: [], costUsd: undefined, raw: "" },
  ...{ spending: [spent(1_000_000)], requests: [spent(1_000_000)], ...given },
});
const failure = (reason: AgentError["reason"], resetsAtMs?: number) =>
  new AgentError({ reason, message: reason, resetsAtMs, partial: turnOf({ answer: "", spending: [], requests: [] }) });

/** An agent that plays `ends` and then answers, beside a check whose failure is new each time. */
const setUp = (ends: Array<Turn | AgentError> = []) => {
  const sent: TurnRequest[] = [];
  const turn = (request: TurnRequest) => {
    sent.push(request);
    const end = ends.shift() ?? turnOf();
    return end instanceof AgentError ? Effect.fail(end) : Effect.succeed(end);
  };
  const shell = fakeShell(({ argv }) =>
    argv.join(" ").includes("./check") ? { end: { kind: "exited", code: 1 }, stdout: `${9 - sent.length} failed` } : {},
  );
  const agent = Layer.succeed(Agent, { name: "codex", turn });
  const ports = Layer.mergeAll(
    agent,
    shell,
    fakeLedger(),
    fakeStore(),
    fakePermission(),
    fakeScreen(),
    fakeModel(() => ""),
  );
  const base = { prompt: "Port it.", cwd: "/project", chain: NEW_CHAIN, chainKey: "chain", timeoutMs: 1e9 };
  const runWith = (given: Partial<RunRequest>) => Effect.provide(run({ ...base, memory: "native", ...given }), ports);
  return { sent, runWith };
};

it.effect("a goal's fresh thread is told the request and the goal again, and the next run the last check", () =>
  Effect.gen(function* () {
    const { sent, runWith } = setUp();
    const plan = yield* planOf("`./check` passes --max-turns 2");
    const { chain } = yield* runWith({ plan, memory: "bounded" });
    expect(sent[1].thread).toBeUndefined();
    expect(sent[1].prompt).toMatch(/<\/trimtab-memory>\s+Port it\.[\s\S]*`\.\/check` passes[\s\S]*8 failed/);
    expect(chain.turns).toHaveLength(1);
    yield* runWith({ chain, memory: "bounded" });
    expect(sent[2].prompt).toMatch(/Last check\nAfter turn 1: goal not met[\s\S]*7 failed/);
  }),
);

it.effect("a goal stops at its cost cap", () =>
  Effect.gen(function* () {
    const prices = new Map([["own-model", { input: 1, output: 1 }]]);
    const { goal, bill } = yield* setUp().runWith({
      prices,
      plan: yield* planOf("`./check` passes --max-cost-usd 2.5"),
    });
    expect([goal?.phase, goal?.turns, bill.usd]).toEqual(["over-budget", 3, 3]);
  }),
);

it.effect("a limit is slept out until it lifts, and no sooner", () =>
  Effect.gen(function* () {
    const { sent, runWith } = setUp([failure("rate-limit", 3_600_000)]);
    const running = yield* Effect.fork(runWith({ waitsForLimit: true }));
    yield* TestClock.adjust("59 minutes");
    expect(sent).toHaveLength(1);
    yield* TestClock.adjust("2 minutes");
    expect((yield* Fiber.join(running)).answer).toBe("Done.");
    expect(sent[1].prompt).toBe("Port it.");
  }),
);

it.effect("a limit that outlasts the goal's time is not waited for", () =>
  Effect.gen(function* () {
    const plan = yield* planOf("`./check` passes --max-time 10m");
    const { error } = yield* setUp([failure("rate-limit", 3_600_000)]).runWith({ plan, waitsForLimit: true });
    expect(error?.reason).toBe("rate-limit");
  }),
);

it.effect("a model that the provider refused does not stay with the chain", () =>
  Effect.gen(function* () {
    const { runWith } = setUp([turnOf(), failure("provider")]);
    const { chain } = yield* runWith({ model: "good" });
    expect((yield* runWith({ chain, model: "mistyped" })).chain.model).toBe("good");
  }),
);

it.effect("a resumed thread is given the record once after the small model answered, or after a compaction", () =>
  Effect.gen(function* () {
    const { sent, runWith } = setUp([turnOf(), turnOf(), turnOf({ requests: [spent(1000)] })]);
    let { chain } = yield* runWith({ prompt: "Port it. Never edit db/seeds." });
    const brief = { text: "What is 6 × 7?", addition: "", intent: "a sum", answer: "It is 42." };
    ({ chain } = yield* runWith({ chain, prompt: brief.text, brief }));
    for (const prompt of ["Use that.", "More.", "Again."]) ({ chain } = yield* runWith({ chain, prompt }));
    expect(sent.slice(1).map(({ thread }) => thread?.id)).toEqual(["thread", "thread", "thread"]);
    expect(sent[1].prompt).toContain("It is 42.");
    expect(sent[2].prompt).toBe("More.");
    expect(sent[3].prompt).toContain("Never edit db/seeds");
  }),
);

it.effect("a slash command goes untouched, and the record follows with the next turn", () =>
  Effect.gen(function* () {
    const { sent, runWith } = setUp();
    const first = yield* runWith({});
    const { chain } = yield* runWith({ chain: first.chain, prompt: "/review now", memory: "bounded" });
    yield* runWith({ chain, prompt: "Go on." });
    expect(sent[1].prompt).toBe("/review now");
    expect(sent[2].prompt).toContain("Port it.");
  }),
);

it("a side call is taken out of Claude's account only where the thread's own requests leave room for it", () => {
  const turn = turnOf({ spending: [spent(1300, "claude-opus-5")], requests: [spent(1000, "claude-opus-5")] });
  expect(splitOf(turn, [spent(500, "opus"), spent(300, "haiku"), spent(300, "opus")])).toEqual({
    own: [spent(1000, "claude-opus-5")],
    sideCalls: [spent(300, "claude-opus-5")],
  });
});
