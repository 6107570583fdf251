import { expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as fc from "effect/FastCheck";
import { type Slot, slotsOf } from "../../../src/core/eval/plan.ts";
import type { RunRecord } from "../../../src/core/eval/record.ts";
import { type Experiment, runExperiment } from "../../../src/core/eval/workflow.ts";
import { planOf, recordOf } from "../../support/eval.ts";

const slots = slotsOf(planOf(["a", "b"], 4));
const censored = (reason: string) => ({ censoring: { reason, message: reason } });

const play = async (given: Partial<Experiment<never, never>>, fieldsOf = (_: Slot): Partial<RunRecord> => ({})) => {
  const log: string[] = [];
  const made: RunRecord[] = [];
  const stop = await Effect.runPromise(
    runExperiment({
      slots,
      earlier: [],
      jobs: 1,
      capUsd: undefined,
      onProgress: ({ kind }) => Effect.sync(() => void log.push(kind)),
      perform: ({ slot, earlierCostUsd }) =>
        Effect.as(Effect.yieldNow(), recordOf(slot, { earlierCostUsd, ...fieldsOf(slot) })).pipe(
          Effect.tap((record) => void made.push(record)),
        ),
      ...given,
    }),
  );
  return { stop, log, made, names: made.map(({ arm, run }) => `${arm}${run}`).join(" ") };
};

it("ends a pilot of one run an arm before any other starts, however many jobs there are", async () => {
  const { log, made, stop } = await play({ jobs: 8 });
  expect(log.slice(0, 6)).toEqual(["started", "started", "ended", "ended", "piloted", "started"]);
  expect([made.length, stop]).toEqual([8, undefined]);
});

it("stops after a pilot that nothing survives, or in which an agent cannot log in", async () => {
  expect(await play({}, () => censored("crash"))).toMatchObject({ names: "a1 b1", stop: { reason: "pilot" } });
  const { stop } = await play({}, ({ arm }) => (arm === "b" ? censored("login") : {}));
  expect(stop?.message).toContain("task/b");
});

it("goes on past one timeout in the pilot", async () => {
  const { made } = await play({}, ({ arm, run }) => (arm === "a" && run === 1 ? censored("timeout") : {}));
  expect(made).toHaveLength(8);
});

it.effect.prop(
  "starts no run that its arm's cost so far would take over the cap",
  [fc.integer({ min: 4, max: 20 }), fc.integer({ min: 1, max: 5 })],
  ([capUsd, jobs]) =>
    Effect.promise(async () => {
      const { made, stop } = await play({ capUsd, jobs }, ({ arm }) => ({ costUsd: arm === "a" ? 1 : 3 }));
      const spent = made.reduce((sum, { costUsd }) => sum + Number(costUsd), 0);
      expect(spent).toBeLessThanOrEqual(capUsd);
      expect(spent).toBeGreaterThan(Math.min(capUsd, 16) - 3);
      expect(stop?.reason).toBe(capUsd < 16 ? "cost-cap" : undefined);
    }),
  { fastCheck: { numRuns: 25 } },
);

it("stops when a model has no price, since no cap could hold", async () => {
  const { names, stop } = await play({ capUsd: 100 }, () => ({ costUsd: "unpriced" }));
  expect([names, stop?.reason]).toEqual(["a1", "unpriced"]);
});

it("makes a run that had no price again, so that its arm has a cost and a pilot", async () => {
  const earlier = slots.slice(0, 1).map((slot) => recordOf(slot, { costUsd: "unpriced" }));
  expect((await play({ earlier, capUsd: 2 })).names).toBe("a1 b1");
});

it("resumes: reuses scored runs, makes censored ones again, and counts both against the cap", async () => {
  const earlier = slots.slice(0, 3).map((slot, at) => recordOf(slot, at === 2 ? censored("timeout") : {}));
  const { names, made, stop } = await play({ earlier, capUsd: 5 });
  expect(names).toBe("b2 a2");
  expect(made[0]?.earlierCostUsd).toBe(1);
  expect(stop?.reason).toBe("cost-cap");
});
