import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Ref from "effect/Ref";
import { Ledger } from "../../ports/ledger.ts";
import { failOpen } from "../domain/fail-open.ts";
import { type CheckPorts, type CheckTools, roundOf } from "./checks.ts";
import { type GoalCommand, type Happening, type Spent, step } from "./machine.ts";
import type { Stall } from "./prompts.ts";
import type { GoalState } from "./state.ts";

export interface GoalTools<R = never> extends CheckTools<R> {
  /** Asked once on a stall, if the goal was set with `canAdvise`. */
  readonly advise?: ((stall: Stall) => Effect.Effect<string, unknown, R>) | undefined;
  /** Absent, a goal with `--max-cost-usd` ends as blocked. */
  readonly spent?: Effect.Effect<Spent | undefined, never, R> | undefined;
  /** Told of each failed round that another turn follows. */
  readonly onReport?: ((line: string) => Effect.Effect<void, never, R>) | undefined;
}

/** What is left for a driver to do: start a turn, or tell the person that the goal has paused or ended. */
export type Move = Extract<GoalCommand, { kind: "prompt" | "pause" | "finish" }>;

/**
 * Tells the engine what happened and does all that follows which is the same for every driver: the checks, the
 * advisor and the ledger. There is no move when the event meant nothing, or the goal changed while its checks ran.
 */
export const advance = <R = never>(
  state: Ref.Ref<GoalState>,
  happening: Happening,
  tools: GoalTools<R>,
): Effect.Effect<Move | undefined, never, CheckPorts | Ledger | R> =>
  Effect.gen(function* () {
    const ledger = yield* Ledger;
    const event = {
      ...happening,
      atMs: yield* Clock.currentTimeMillis,
      spent: yield* tools.spent ?? Effect.succeed(undefined),
    };
    const commands = yield* Ref.modify(state, (before) => {
      const [after, commands] = step(before, event);
      return [commands, after];
    });

    let move: Move | undefined;
    for (const command of commands) {
      switch (command.kind) {
        case "check": {
          const round = yield* roundOf(command.goal, command.answer, tools);
          return yield* advance(state, { kind: "checked", epoch: command.epoch, round, plea: command.plea }, tools);
        }
        case "advise": {
          const asked = tools.advise?.(command.stall) ?? Effect.succeed(undefined);
          const advice = yield* failOpen("the advisor gave no advice", Effect.succeed(undefined))(asked);
          return yield* advance(state, { kind: "advised", epoch: command.epoch, advice }, tools);
        }
        case "report":
          yield* tools.onReport?.(command.line) ?? Effect.void;
          continue;
        case "prompt":
          yield* ledger.record({ kind: "addition", feature: "goal", chars: command.text.length });
          break;
        case "finish": {
          const { turns, used } = command.goal;
          yield* ledger.record({ kind: "goal", outcome: command.outcome, turns, durationMs: Math.round(used.ms) });
        }
      }
      move = command;
    }
    return move;
  });
