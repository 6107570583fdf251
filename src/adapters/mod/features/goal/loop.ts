import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import * as Ref from "effect/Ref";
import type { Move } from "../../../../core/goal/advance.ts";
import type { Happening } from "../../../../core/goal/machine.ts";
import { isResumable, isRunning, timeLeftMsOf } from "../../../../core/goal/state.ts";
import { cautionsOf, verdictOf } from "../../../../core/goal/wording.ts";
import { threadFacts } from "../../../../core/thread/facts.ts";
import type { Hooks } from "../../feature.ts";
import { callHost, type HostCalls, show } from "../../host.ts";
import { isFromUser } from "../../origin.ts";
import type { Hooked, Keeper } from "./keeper.ts";
import { aborted, breakOf, isAgentAtWork, isRefusal, type TurnEnd } from "./turn-signs.ts";

/**
 * Drives the goal from the host's own loop. The first turn is submitted once `/goal`'s output is in the thread, the
 * checks run in Stop, where Esc reaches them, and a retry is submitted once the turn is complete.
 */
export interface Loop {
  readonly start: (happening: Happening) => Hooked<Move | undefined>;
  /** Ends the check under way and drops any turn that is not yet submitted. */
  readonly stop: (happening: Happening) => Hooked<Move | undefined>;
  readonly isInTurn: Effect.Effect<boolean>;
  readonly hooks: Hooks;
}

/** Lets a message that the person typed ahead start its turn first. */
const RETRY_DELAY = "300 millis";

/**
 * Starts a call that cannot be awaited, since it runs only once this hook has returned. The host must have taken it in by
 * then, or it skips this plugin's hooks for it; answering a later call twice shows that it has.
 */
const launch = <A>(call: (host: HostCalls) => Promise<A>) =>
  callHost(async (host) => {
    const started = { answer: call(host) };
    await host.session.turns().then(() => host.session.turns());
    return started;
  });

/** Under -p only a command's text reaches stdout, and `/goal` answers its own plugin with the verdict. */
const printVerdict: Hooked<unknown> = Effect.ignoreLogged(
  launch((host) => host.command.run({ command: "goal" }).catch(() => {})),
);

const showStop = ({ kind, goal }: Exclude<Move, { kind: "prompt" }>): Hooked<unknown> => {
  const line = kind === "pause" ? `goal paused: ${goal.reason}` : verdictOf(goal);
  return Effect.forEach([...cautionsOf(goal), isResumable(goal) ? `${line}. /goal resume goes on.` : line], show);
};

export const loopOf = (keeper: Keeper): Loop => {
  const opening = Ref.unsafeMake<string | undefined>(undefined);
  const turnEnd = Ref.unsafeMake<TurnEnd | undefined>(undefined);
  const turnId = Ref.unsafeMake<string | undefined>(undefined);
  /** Under -p, whether a verdict was the last word. A late notification starts one more turn, and it must be said again. */
  const hasSpoken = Ref.unsafeMake(false);
  /** A retry that has yet to be submitted. It outlasts a turn that starts ahead of it, as a task's notification does. */
  const unsent = Ref.unsafeMake<Move | undefined>(undefined);
  /** The round of checks, or the retry that waits to be submitted. */
  const pending = Ref.unsafeMake<Fiber.Fiber<unknown>>(Fiber.void);

  const cancel = Effect.flatMap(Ref.getAndSet(pending, Fiber.void), Fiber.interruptFork);
  const schedule = <A>(work: Hooked<A>) => Effect.tap(Effect.forkDaemon(work), (fiber) => Ref.set(pending, fiber));
  const isActive = Effect.map(keeper.goal, (goal) => goal !== undefined && isRunning(goal));

  const stop = (happening: Happening) =>
    Effect.zipRight(
      Effect.all([cancel, Ref.set(opening, undefined), Ref.set(unsent, undefined), Ref.set(turnEnd, undefined)]),
      keeper.tell(happening),
    );

  const announce = (move: Move | undefined): Hooked<unknown> =>
    move === undefined || move.kind === "prompt"
      ? Effect.void
      : Effect.flatMap(threadFacts, ({ isInteractive }) =>
          isInteractive ? showStop(move) : Effect.zipRight(Ref.set(hasSpoken, true), printVerdict),
        );

  const refused = (cause: string | undefined): Hooked<unknown> =>
    cause === undefined
      ? Effect.void
      : Effect.flatMap(keeper.tell({ kind: "turn-failed", reason: `the next turn was refused: ${cause}` }), announce);

  const submit = (text: string): Hooked<unknown> =>
    launch((host) => host.prompt.submit({ text }).then(({ drop }) => drop, String)).pipe(
      Effect.matchEffect({
        onSuccess: ({ answer }) =>
          Effect.forkDaemon(
            Effect.flatMap(
              Effect.promise(() => answer),
              refused,
            ),
          ),
        onFailure: ({ message }) => refused(message),
      }),
    );

  const submitOpening = Effect.flatMap(Ref.getAndSet(opening, undefined), (text) =>
    text === undefined ? Effect.void : Effect.asVoid(submit(text)),
  );

  /** A limit that is passed in the middle of a turn ends the turn too. */
  const enforce = (happening: Happening) =>
    Effect.gen(function* () {
      const move = yield* keeper.tell(happening);
      if (move === undefined) return;
      const id = yield* Ref.get(turnId);
      if (id === undefined) return yield* announce(move);
      yield* Ref.set(turnEnd, move);
      yield* Effect.ignoreLogged(callHost((host) => host.turn.abort({ turnId: id })));
    });

  /** Sleeps out `--max-time` while the agent works. A check keeps its own time. */
  const deadline = Effect.gen(function* () {
    const goal = yield* keeper.goal;
    if (goal?.phase !== "working" || goal.plan.limits.maxTimeMs === undefined) return;
    yield* Effect.sleep(goal.read.ms + timeLeftMsOf(goal) - (yield* Clock.currentTimeMillis));
    yield* Effect.uninterruptible(enforce({ kind: "time-ran-out" }));
  });

  const hooks: Hooks = {
    "session.append": (event, next) =>
      Effect.tap(next(event), () =>
        Effect.gen(function* () {
          if (event.agentId !== undefined) return;
          if (event.door === "tool-result" && (yield* isActive) && isRefusal(event)) {
            yield* Effect.flatMap(stop({ kind: "paused", reason: "a permission was refused" }), (move) =>
              Ref.set(turnEnd, move),
            );
          }
          if (event.door === "command" && (yield* Ref.get(turnId)) === undefined) yield* submitOpening;
        }),
      ),

    "prompt.submit": (event, next) =>
      Effect.gen(function* () {
        yield* keeper.open;
        const isTyped = isFromUser(event.origin) && !event.isMeta;
        if (isTyped) yield* Ref.set(hasSpoken, false);
        if (isTyped && !/^(?:goal|trimtab|handoff)$/.test(event.command?.name ?? "") && (yield* isActive)) {
          const move = yield* stop({ kind: "paused", reason: "you sent a message" });
          if ((yield* threadFacts).isInteractive) yield* announce(move);
        }
        return yield* next(event);
      }),

    "turn.start": (event, next) =>
      Effect.gen(function* () {
        if (event.agentId !== undefined) return yield* next(event);
        yield* Effect.all([cancel, Ref.set(turnEnd, undefined), Ref.set(turnId, event.turnId)]);
        yield* schedule(deadline);
        return yield* next(event);
      }),

    "turn.step": (event, next) =>
      Effect.tap(next(event), ({ stopReason }) =>
        stopReason === "tool_use" ? Effect.whenEffect(enforce({ kind: "turn-went-on" }), isActive) : Effect.void,
      ),

    "classic.Stop": (event, next) =>
      Effect.tap(next(event), ({ block }) =>
        Effect.gen(function* () {
          // Another Stop hook that blocks sends the agent back to work within the same turn.
          if (event.agent_id !== undefined || block !== undefined || !(yield* isActive)) return;
          if ((yield* Ref.get(opening)) !== undefined) return;
          if (isAgentAtWork(event)) return yield* Ref.set(turnEnd, { kind: "waiting" });
          yield* cancel;
          // A failure that the agent has not seen would come again, and count as a stall.
          const retry = yield* Ref.get(unsent);
          if (retry !== undefined) return yield* Ref.set(turnEnd, retry);
          const checked = keeper.tell({ kind: "turn-ended", answer: event.last_assistant_message ?? "" });
          const round = Effect.flatMap(Effect.raceFirst(aborted, checked), (move) => Ref.set(turnEnd, move));
          yield* Effect.flatMap(schedule(round), Fiber.await);
        }),
      ),

    "classic.StopFailure": (event, next) => {
      const reason = `the API failed (${event.error.replaceAll("_", " ")})`;
      return Effect.zipRight(
        event.agent_id === undefined ? Ref.set(turnEnd, { kind: "api-error", reason }) : Effect.void,
        next(event),
      );
    },

    "turn.complete": (event, next) =>
      Effect.tap(next(event), () =>
        Effect.gen(function* () {
          if (event.agentId !== undefined) return;
          yield* Ref.set(turnId, undefined);
          const end = yield* Ref.getAndSet(turnEnd, undefined);
          if (end?.kind === "finish" || end?.kind === "pause") return yield* announce(end);
          if (!(yield* isActive)) return yield* Effect.whenEffect(printVerdict, hasSpoken);
          // A goal that was set in the middle of this turn starts now.
          if (event.reason === "answer" && (yield* Ref.get(opening)) !== undefined) return yield* submitOpening;
          if (event.reason === "answer" && end?.kind === "waiting")
            return yield* show("goal: the checks wait for a subagent");
          if (event.reason !== "answer" || end?.kind !== "prompt")
            return yield* Effect.flatMap(stop(breakOf(event, end)), announce);
          const { isInteractive } = yield* threadFacts;
          if (!isInteractive) return yield* submit(end.text);
          yield* Ref.set(unsent, end);
          yield* schedule(Effect.delay(Effect.zipRight(Ref.set(unsent, undefined), submit(end.text)), RETRY_DELAY));
        }),
      ),
  };

  return {
    hooks,
    stop,
    isInTurn: Effect.map(turnId, (id) => id !== undefined),
    start: (happening) =>
      Effect.tap(stop(happening), (move) => Ref.set(opening, move?.kind === "prompt" ? move.text : undefined)),
  };
};
