import * as Effect from "effect/Effect";
import type { Permission, PermissionError } from "../../ports/permission.ts";
import { Session, type SessionError } from "../../ports/session.ts";
import type { Shell } from "../../ports/shell.ts";
import type { Settings } from "../domain/settings.ts";
import { heldToRules, Refusal } from "../goal/admission.ts";
import { takeBaseline } from "../goal/baseline.ts";
import { findUnquoted, protectNamed } from "../goal/grounding.ts";
import { type Plan, type PlanExtras, planOf, spanOf } from "../goal/plan.ts";
import { type Goal, isOpen, isResumable } from "../goal/state.ts";
import { verbOf } from "../readers/request/goal-verb.ts";
import type { GoalKeeper } from "./goal.ts";
import { confined, type GoalPorts, type Move } from "./goal-steps.ts";

/** The person's side of setting a goal. */
export interface Setter<R> {
  /** What the word `checks` stands for. */
  readonly project?: Pick<Settings, "checks" | "protect"> | undefined;
  /** Gets a yes for the commands that the user's rules leave open. Absent, having typed them is the yes. */
  readonly allow?: (commands: ReadonlyArray<string>) => Effect.Effect<unknown, Refusal, R>;
  /** Asks whether to run commands that were typed without backticks. Absent, nobody can say, and the goal is refused. */
  readonly offer?: ((commands: ReadonlyArray<string>) => Effect.Effect<boolean, Refusal, R>) | undefined;
  /** The agent's model, if it is known to have no price. Only a goal with a cost cap asks. */
  readonly unpricedModel?: Effect.Effect<string | undefined, never, R> | undefined;
}

type Refused = Refusal | PermissionError;

/** Every goal passes here before a turn is paid for, when it is set and when it is resumed. */
const admit = <R>(plan: Plan, { allow, unpricedModel }: Setter<R>): Effect.Effect<Plan, Refused, Permission | R> =>
  Effect.gen(function* () {
    const open = yield* heldToRules(plan);
    const model = plan.limits.maxCostUsd !== undefined && unpricedModel && (yield* unpricedModel);
    if (model) {
      const message = `--max-cost-usd cannot be kept, because there is no price for ${model}: add one to prices.json`;
      return yield* new Refusal({ message });
    }
    if (allow && open.length > 0) yield* allow(open);
    return plan;
  });

/** "checks", "checks --max-turns 5", "checks pass and the README is current". Not "checks and balances are listed". */
const PROJECT_CHECKS = /^\s*checks(?:(?: pass)?(?:\.?\s*$|(?=\s+(?:--|[–—]))|[,;] (?:and )?)| pass and )/i;

const NO_CHECKS = "this project has no checks: add them to .trimtab.json, as `trimtab init` does, and start again";

/** Reads a condition against the project in `folder`, and admits its plan. */
export const planGoal = <R = never>(
  condition: string,
  folder: string,
  setter: Setter<R>,
  given: PlanExtras & { readonly projectChecks?: boolean } = {},
): Effect.Effect<Plan, Refused, Permission | Shell | R> =>
  Effect.gen(function* () {
    const typed = condition.replace(PROJECT_CHECKS, "");
    const isOfProject = given.projectChecks || typed !== condition;
    const { checks = [], protect = [] } = (isOfProject && setter.project) || {};
    if (isOfProject && checks.length === 0) return yield* new Refusal({ message: NO_CHECKS });
    const extras = { ...given, commands: [...checks, ...(given.commands ?? [])] };
    const read = (words: string) => Effect.mapError(planOf(words, extras), (message) => new Refusal({ message }));
    let plan = yield* read(typed);
    const unquoted = yield* findUnquoted(typed, folder);
    const commands = unquoted?.commands.filter((command) => !extras.commands.includes(command)) ?? [];
    if (unquoted && commands.length > 0) {
      const message = `only a command in backticks is run. To check the goal with ${commands.map(spanOf).join(" and ")}, write: ${unquoted.quoted}`;
      if (!setter.offer) return yield* new Refusal({ message, needsPerson: true });
      if (yield* setter.offer(commands)) plan = yield* read(unquoted.quoted);
    }
    // Added late, so that one which lies outside this folder is reported as matching nothing, and refuses no goal.
    if (protect.length > 0) plan = { ...plan, protect: [...protect, ...(plan.protect ?? [])] };
    return yield* admit(yield* protectNamed(plan, folder), setter);
  });

/** Notes how the project stands, and starts on an admitted plan. */
export const startGoal = <R>(
  { host, tell }: GoalKeeper<R>,
  plan: Plan,
): Effect.Effect<Move | undefined, SessionError, GoalPorts | R> =>
  Effect.gen(function* () {
    const { project } = yield* (yield* Session).identity;
    const baseline = yield* confined(host, takeBaseline(plan, project));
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
    if (verb === "set") {
      const { project } = yield* (yield* Session).identity;
      move = yield* startGoal(keeper, yield* confined(keeper.host, planGoal(words, project, setter)));
    }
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
