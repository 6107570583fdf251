import * as Effect from "effect/Effect";
import { spanOf } from "../../../core/goal/plan.ts";
import { isOpen, isRunning } from "../../../core/goal/state.ts";
import { planLinesOf, verdictOf } from "../../../core/goal/wording.ts";
import type { FeatureOf, Hook } from "../feature.ts";
import { goalCommandOf } from "./goal/command.ts";
import { type Keeper, keeperOf } from "./goal/keeper.ts";
import { loopOf } from "./goal/loop.ts";

/** The footer names the goal's turn, and the spinner the check under way. */
const renderOf =
  (keeper: Keeper): Hook<"ui.render"> =>
  (event, next) =>
    Effect.gen(function* () {
      const goal = yield* keeper.goal;
      if (goal === undefined || !isOpen(goal)) return yield* next(event);
      if (event.component === "SessionMode") {
        const label = isRunning(goal) ? verdictOf(goal) : "goal paused";
        return yield* next({ ...event, props: { modes: [...event.props.modes, label] } });
      }
      if (event.component !== "Spinner" || !/checking|advising/.test(goal.phase)) return yield* next(event);
      const check = yield* keeper.check;
      const checking =
        check?.kind === "run" ? `Checking ${spanOf(check.command.replaceAll("\n", "; "))}` : "Asking the judge";
      const message = goal.phase === "advising" ? "Asking the advisor" : check ? checking : "Checking";
      return yield* next({ ...event, props: { ...event.props, message } });
    });

export const goalFeature: FeatureOf = (settings) => {
  if (!settings.goal) return { name: "goal", hooks: {}, status: Effect.succeed(["off: /goal is the built-in"]) };
  const keeper = keeperOf(settings);
  const loop = loopOf(keeper);
  return {
    name: "goal",
    hooks: {
      ...loop.hooks,
      "command.run": goalCommandOf(settings, keeper, loop),
      "ui.render": renderOf(keeper),
      "session.start": (event, next) => Effect.zipRight(keeper.open, next(event)),
      "session.end": (event, next) =>
        Effect.gen(function* () {
          yield* loop.stop(
            event.reason === "clear"
              ? { kind: "cleared", reason: "the thread was cleared" }
              : { kind: "paused", reason: "the thread was closed" },
          );
          return yield* Effect.ensuring(next(event), keeper.close);
        }),
    },
    status: Effect.map(Effect.zipRight(keeper.open, keeper.goal), (goal) =>
      goal === undefined || goal.phase === "cleared"
        ? ["on, none is set"]
        : [`on, ${verdictOf(goal)}`, ...planLinesOf(goal.plan)],
    ),
  };
};
