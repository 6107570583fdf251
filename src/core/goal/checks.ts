import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import type { Model } from "../../ports/model.ts";
import type { Permission } from "../../ports/permission.ts";
import type { Screen } from "../../ports/screen.ts";
import type { Shell } from "../../ports/shell.ts";
import { reasonOf } from "../domain/fail-open.ts";
import type { ToolCall } from "../domain/message.ts";
import { heldToRules } from "./admission.ts";
import { editedSince } from "./check-files.ts";
import { evidenceOf } from "./evidence.ts";
import { judge } from "./judge.ts";
import type { Round } from "./machine.ts";
import { type Check, commandsIn } from "./plan.ts";
import { markOf } from "./progress.ts";
import { runCheck } from "./run-check.ts";
import { type Goal, timeLeftMsOf } from "./state.ts";

export type CheckPorts = Shell | Model | Permission | Screen;

export interface CheckTools<R = never> {
  /** Absent, the backend's own small model judges. */
  readonly judgeModel?: string | undefined;
  /** The thread's tool calls, oldest first. The judge sees the last few. */
  readonly toolCalls?: Effect.Effect<ReadonlyArray<ToolCall>, never, R> | undefined;
  /** Told of each check as it starts. */
  readonly onCheck?: ((check: Check) => Effect.Effect<unknown, never, R>) | undefined;
}

/** What one retry turn may hold of the failures' output, and the least that is worth showing of one. */
const OUTPUT_CHARS = 4000;
const LEAST_OUTPUT_CHARS = 600;
/** What the judge sees of the commands that passed, for a claim such as "with no warnings". */
const PASSED_CHARS = 1200;
/** A quick check still runs when the turn used up `--max-time`, since the work may be done. */
const LEAST_TIMEOUT_MS = 2000;

/** All run even when one fails: the agent learns of every failure at once, and progress on any of them counts. */
const runsOf = <R>(goal: Goal, tools: CheckTools<R>) =>
  Effect.forEach(commandsIn(goal.plan), (command) =>
    Effect.gen(function* () {
      yield* tools.onCheck?.({ kind: "run", command }) ?? Effect.void;
      const leftMs = goal.read.ms + timeLeftMsOf(goal) - (yield* Clock.currentTimeMillis);
      const timeoutMs = Math.min(goal.plan.limits.checkTimeoutMs, Math.max(LEAST_TIMEOUT_MS, leftMs));
      return yield* runCheck({ command, folder: goal.baseline.folder, timeoutMs });
    }),
  );

const undecided = (what: string, editedFiles: ReadonlyArray<string>) =>
  Effect.catchAllCause((cause) =>
    Effect.succeed<Round>({ kind: "undecided", reason: `${what}: ${reasonOf(cause)}`, editedFiles }),
  );

/** One round: the run checks, then the judge if they all pass. Whatever goes wrong in it is never a pass. */
export const roundOf = <R>(
  goal: Goal,
  answer: string,
  tools: CheckTools<R>,
): Effect.Effect<Round, never, CheckPorts | R> =>
  Effect.gen(function* () {
    const { plan, baseline } = goal;
    const editedFiles = yield* editedSince(baseline);
    // The rules may have changed since the goal was set.
    const refusal = yield* heldToRules(plan).pipe(
      Effect.as(""),
      Effect.catchTag("Refusal", ({ message }) => Effect.succeed(message)),
    );
    if (refusal) return { kind: "undecided", reason: refusal, editedFiles } satisfies Round;

    const runs = yield* runsOf(goal, tools);
    const failed = runs.filter(({ isPass }) => !isPass);
    if (failed.length > 0) {
      const maxChars = Math.max(LEAST_OUTPUT_CHARS, Math.floor(OUTPUT_CHARS / failed.length));
      const failures = yield* Effect.forEach(failed, (run) => run.account(maxChars));
      return {
        kind: "failed",
        failures,
        marks: [failed.map(({ mark }) => mark()).join()],
        editedFiles,
      } satisfies Round;
    }

    const check = plan.checks.find((it) => it.kind === "judge");
    if (check === undefined) return { kind: "passed", editedFiles } satisfies Round;
    yield* tools.onCheck?.(check) ?? Effect.void;
    const toolCalls = yield* tools.toolCalls ?? Effect.succeed([]);
    const passed = yield* Effect.forEach(runs, (run) => run.account(Math.floor(PASSED_CHARS / runs.length)));
    const evidence = yield* evidenceOf({ claim: check.claim, baseline, passed, answer, toolCalls });
    return yield* judge(plan, check.claim, evidence, tools.judgeModel).pipe(
      Effect.map(({ met, reason }): Round => {
        if (met) return { kind: "passed", editedFiles };
        // A judge rewords itself, so work that has not moved is a repeat too.
        const marks = [
          markOf(`judge ${reason}`),
          markOf(`work ${evidence.files}\n${evidence.changes}\n${evidence.toolCalls}`),
        ];
        return { kind: "failed", failures: [{ ending: "found it unmet", output: reason }], marks, editedFiles };
      }),
      undecided("the judge gave no verdict", editedFiles),
    );
  }).pipe(undecided("a check could not run", goal.editedFiles));
