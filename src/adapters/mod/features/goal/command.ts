import type { CommandRunResult } from "claude-code";
import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import { advisesOnStall } from "../../../../core/advise/workflow.ts";
import { reasonOf } from "../../../../core/domain/fail-open.ts";
import type { Settings } from "../../../../core/domain/settings.ts";
import { baselineOf } from "../../../../core/goal/check-files.ts";
import type { Happening } from "../../../../core/goal/machine.ts";
import { planOf } from "../../../../core/goal/plan.ts";
import { type Goal, isOpen, isResumable } from "../../../../core/goal/state.ts";
import { finalTextOf, planLinesOf, verdictOf } from "../../../../core/goal/wording.ts";
import { verbOf } from "../../../../core/readers/request/goal-verb.ts";
import { threadFacts } from "../../../../core/thread/facts.ts";
import type { Event, Hook, PluginServices } from "../../feature.ts";
import { callHost, show } from "../../host.ts";
import { admit, Refusal } from "./admission.ts";
import { confined, type Keeper } from "./keeper.ts";
import type { Loop } from "./loop.ts";

const NO_GOAL_TEXT = "no goal is set. To set one: /goal `npm test` passes";

/** The host puts the plugin's name before a command's text. */
const endingOf = (goal: Goal): string => finalTextOf(goal).replace(/^trimtab: /, "");

const listOf = (title: string, goal: Goal): string =>
  [title, ...planLinesOf(goal.plan).map((line) => `- ${line}`)].join("\n");

/** `/goal`. It never falls through to the built-in, whose judge would pass a command that nobody ran. */
export const goalCommandOf = (settings: Settings, keeper: Keeper, loop: Loop): Hook<"command.run"> => {
  const start = (happening: Happening, title: string) =>
    Effect.gen(function* () {
      const move = yield* loop.start(happening);
      const goal = yield* keeper.goal;
      if (goal === undefined) return { text: NO_GOAL_TEXT };
      return move?.kind === "prompt" ? { text: listOf(title, goal) } : { text: endingOf(goal), exitCode: 1 };
    });

  const set = (typed: string, canAsk: boolean) =>
    Effect.gen(function* () {
      const plan = yield* Effect.mapError(planOf(typed), (message) => new Refusal({ message, exitCode: 2 }));
      yield* admit(plan, canAsk);
      const baseline = yield* confined(baselineOf(plan, yield* callHost((host) => host.session.root())));
      const canAdvise = advisesOnStall(settings);
      return yield* start({ kind: "set", plan, baseline, canAdvise }, "goal set");
    });

  const resume = (goal: Goal | undefined, canAsk: boolean) =>
    Effect.gen(function* () {
      if (goal !== undefined && isResumable(goal)) {
        yield* admit(goal.plan, canAsk);
        return yield* start({ kind: "resumed" }, "goal resumed");
      }
      if (goal !== undefined && isOpen(goal)) return { text: verdictOf(goal) };
      return yield* new Refusal({
        message: (yield* keeper.unreadable) ?? "this thread has no goal to resume",
        exitCode: 2,
      });
    });

  const ending = Effect.map(keeper.goal, (goal) => ({ text: goal ? endingOf(goal) : NO_GOAL_TEXT }));
  const stop = (happening: Happening) => Effect.zipRight(loop.stop(happening), ending);

  const stateOf = (goal: Goal | undefined) =>
    Effect.map(threadFacts, ({ isInteractive }) => {
      if (goal === undefined || goal.phase === "cleared") return { text: NO_GOAL_TEXT };
      const hint = isInteractive && isResumable(goal) ? "\n\n/goal resume goes on; /goal clear ends it." : "";
      return { text: `${listOf(`goal: ${goal.plan.condition}`, goal)}\n\n${finalTextOf(goal)}${hint}` };
    });

  const answer = ({ args, origin }: Event<"command.run">): Effect.Effect<CommandRunResult, unknown, PluginServices> =>
    Effect.gen(function* () {
      if (origin.kind === "plugin" && args === "") return yield* ending;
      yield* keeper.open;
      const goal = yield* keeper.goal;
      const verb = verbOf(args);
      if (verb === "show") return yield* stateOf(goal);
      if (verb === "clear") return yield* stop({ kind: "cleared", reason: "you ended it" });
      if (verb === "pause") return yield* stop({ kind: "paused", reason: "you paused it" });
      // A command typed ahead can come before the session has said that it is interactive.
      const canAsk = origin.kind === "composer" || (yield* threadFacts).isInteractive;
      return yield* verb === "resume" ? resume(goal, canAsk) : set(args, canAsk);
    });

  return (event, next) =>
    event.command !== "goal"
      ? next(event)
      : answer(event).pipe(
          Effect.catchAllCause((cause) => {
            const error = Cause.squash(cause);
            const text = `goal not met: refused: ${reasonOf(cause).replaceAll("\n", " ")}`;
            return Effect.succeed({ text, exitCode: error instanceof Refusal ? error.exitCode : 3 });
          }),
          // In the middle of a turn the host flashes one line of a command's text at most, and keeps none.
          Effect.tap(({ text = "" }) =>
            Effect.whenEffect(Effect.forEach(text.replace(/^trimtab: /gm, "").split(/\n+/), show), loop.isInTurn),
          ),
          Effect.map((result) => ({ ...result, isTextDisplayOnly: true as const })),
        );
};
