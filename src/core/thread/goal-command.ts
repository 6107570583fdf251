import * as Effect from "effect/Effect";
import type { Permission, PermissionError } from "../../ports/permission.ts";
import { Session, type SessionError } from "../../ports/session.ts";
import { heldToRules, Refusal } from "../goal/admission.ts";
import { baselineOf } from "../goal/check-files.ts";
import { type Plan, type PlanExtras, planOf } from "../goal/plan.ts";
import { type Goal, isOpen, isResumable } from "../goal/state.ts";
import { verbOf } from "../readers/request/goal-verb.ts";
import type { GoalKeeper } from "./goal.ts";
import { confined, type GoalPorts, type Move } from "./goal-steps.ts";

/** The person's side of setting a goal. */
export interface Setter<R> {
  /** Gets a yes for the commands that the user's rules leave open. Absent, having typed them is the yes. */
  readonly allow?: (commands: ReadonlyArray<string>) => Effect.Effect<unknown, Refusal, R>;
}

type Refused = Refusal | PermissionError;

/** Every goal passes here before a turn is paid for, when it is set and when it is resumed. */
const admit = <R>(plan: Plan, { allow }: Setter<R>): Effect.Effect<Plan, Refused, Permission | R> =>
  Effect.gen(function* () {
    const open = yield* heldToRules(plan);
    if (allow && open.length > 0) yield* allow(open);
    return plan;
  });

/** Reads a condition, and admits its plan. */
export const planGoal = <R = never>(
  typed: string,
  setter: Setter<R>,
  extras?: PlanExtras,
): Effect.Effect<Plan, Refused, Permission | R> =>
  Effect.flatMap(
    Effect.mapError(planOf(typed, extras), (message) => new Refusal({ message })),
    (plan) => admit(plan, setter),
  );

/** Notes how the project stands, and starts on an admitted plan. */
export const startGoal = <R>(
  { host, tell }: GoalKeeper<R>,
  plan: Plan,
): Effect.Effect<Move | undefined, SessionError, GoalPorts | R> =>
  Effect.gen(function* () {
    const { project } = yield* (yield* Session).identity;
    const baseline = yield* confined(host, baselineOf(plan, project));
    return yield* tell({ kind: "set", plan, baseline, canAdvise: host.advisor !== undefined });
  });

export interface GoalReply {
  readonly verb: NonNullable<ReturnType<typeof verbOf>> | "set";
  readonly goal: Goal | undefined;
  /** The turn that starts: its prompt, and the words for the person. */
  readonly start?: { readonly title: string; readonly prompt: string } | undefined;
}

/** Does what the words after the goal command ask. */
export const obeyGoal = <R>(
  keeper: GoalKeeper<R>,
  words: string,
  setter: Setter<R>,
): Effect.Effect<GoalReply, Refused | SessionError, GoalPorts | R> =>
  Effect.gen(function* () {
    const verb = verbOf(words) ?? "set";
    const before = yield* keeper.goal;
    let move: Move | undefined;
    if (verb === "set") move = yield* startGoal(keeper, yield* planGoal(words, setter));
    if (verb === "clear") yield* keeper.tell({ kind: "cleared", reason: "you ended it" });
    if (verb === "pause") yield* keeper.tell({ kind: "paused", reason: "you paused it" });
    if (verb === "resume") {
      if (before && isResumable(before)) {
        yield* admit(before.plan, setter);
        move = yield* keeper.tell({ kind: "resumed" });
      } else if (!before || !isOpen(before)) {
        return yield* new Refusal({ message: "this thread has no goal to resume" });
      }
    }
    const title = verb === "set" ? "goal set" : "goal resumed";
    return {
      verb,
      goal: yield* keeper.goal,
      start: move?.kind === "prompt" ? { title, prompt: move.text } : undefined,
    };
  });
