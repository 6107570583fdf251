import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import type { Happening } from "../goal/events.ts";
import { isRunning, timeLeftMsOf } from "../goal/state.ts";
import { threadFacts } from "./facts.ts";
import type { GoalKeeper } from "./goal.ts";
import type { GoalPorts, Move } from "./goal-steps.ts";

type Work<R> = Effect.Effect<unknown, never, GoalPorts | R>;

export type GoalStop = Exclude<Move, { kind: "prompt" }>;

/** What a goal needs of a host that runs the turns itself. */
export interface TurnHost<R> {
  /** Queues a turn. `refused` is called, perhaps much later, if it never starts. */
  readonly submit: (text: string, refused: (cause: string) => Work<R>) => Work<R>;
  readonly abort: (turnId: string) => Work<R>;
  readonly announce: (stop: GoalStop) => Work<R>;
  /** Completes when the person interrupts the event that is being handled. */
  readonly interrupted: Work<R>;
}

/** `waiting` is for a subagent. `cut-short` is a turn that ended on a tool call. The rest are the reducer's own. */
export type TurnEnd = { readonly kind: "waiting" | "cut-short" } | Happening;

/** Lets a message that the person typed ahead start its turn first. */
const RETRY_DELAY_MS = 300;
/** A command that is typed just as a turn ends is followed by neither its output nor the turn's end. */
const COMMAND_DELAY_MS = 2000;

const WAITING = "goal: the checks wait for a subagent";
const CUT_SHORT: Happening = { kind: "paused", reason: "a permission was refused, or the turn was cut short" };
export const INTERRUPTED: Happening = { kind: "paused", reason: "you interrupted it" };

/**
 * Fits a goal into a host's own turns. The reducer holds the goal's state; all that is kept here is its last move, until
 * the host is between turns and can carry it out.
 */
export const makeGoalTurns = <R>(keeper: GoalKeeper<R>, host: TurnHost<R>) => {
  let owed: Move | undefined;
  let turnId: string | undefined;
  /** The round of checks, the wait for `--max-time`, or the wait before a retry. */
  let work: Fiber.Fiber<unknown> = Fiber.void;

  const oneAtATime = Effect.unsafeMakeSemaphore(1).withPermits(1);

  /** It waits for a person's command under way, whose goal already runs though its prompt is not yet owed. */
  const isActive = oneAtATime(Effect.map(keeper.goal, (goal) => goal !== undefined && isRunning(goal)));
  const cancel = Effect.suspend(() => Fiber.interruptFork(work));
  const begin = (next: Work<R>) =>
    Effect.map(Effect.zipRight(cancel, Effect.forkDaemon(next)), (fiber) => {
      work = fiber;
      return fiber;
    });

  const tell = (happening: Happening) =>
    Effect.tap(keeper.tell(happening), (move) => {
      owed = move ?? owed;
    });

  /** Ends the check under way and drops the move that is owed, since neither stands any longer. */
  const overrule = (happening: Happening) =>
    Effect.suspend(() => {
      owed = undefined;
      return Effect.zipRight(cancel, tell(happening));
    }).pipe(oneAtATime);

  const deliver: Work<R> = Effect.gen(function* () {
    const move = owed;
    if (move === undefined || turnId !== undefined) return;
    if (move.kind === "prompt") {
      owed = undefined;
      return yield* host.submit(move.text, (cause) =>
        Effect.zipRight(tell({ kind: "turn-failed", reason: `the next turn was refused: ${cause}` }), deliver),
      );
    }
    // With nobody watching, the verdict must be the last word, so it stays owed: a late notification starts one more turn.
    if ((yield* threadFacts).isInteractive) owed = undefined;
    yield* host.announce(move);
  });

  const deliverAfter = (ms: number) => begin(Effect.delay(Effect.uninterruptible(deliver), ms));

  /** A limit that is passed in the middle of a turn ends the turn too. */
  const enforce = (happening: Happening): Work<R> =>
    Effect.flatMap(tell(happening), (move) => (move ? (turnId ? host.abort(turnId) : deliver) : Effect.void));

  /** Sleeps out `--max-time` while the agent works. A round of checks keeps its own time. */
  const deadline = Effect.gen(function* () {
    const goal = yield* keeper.goal;
    if (goal?.phase !== "working" || goal.plan.limits.maxTimeMs === undefined) return;
    yield* Effect.sleep(goal.read.ms + timeLeftMsOf(goal) - (yield* Clock.currentTimeMillis));
    yield* Effect.uninterruptible(enforce({ kind: "time-ran-out" }));
  });

  /** Not while a prompt is owed: a failure that the agent has not seen would come again, and count as a stall. */
  const check = (ended: Happening): Work<R> =>
    Effect.gen(function* () {
      if (!(yield* isActive) || owed) return;
      yield* Fiber.await(yield* begin(Effect.raceFirst(host.interrupted, tell(ended))));
    });

  return {
    /** The keeper for a person's commands. Their own text says how the goal stands, so only a prompt stays owed. */
    keeper: {
      ...keeper,
      tell: (happening) =>
        Effect.tap(overrule(happening), (move) =>
          Effect.gen(function* () {
            if (move?.kind !== "prompt") owed = undefined;
            else if ((yield* threadFacts).isInteractive) yield* deliverAfter(COMMAND_DELAY_MS);
          }),
        ),
    } satisfies GoalKeeper<R>,
    isInTurn: (): boolean => turnId !== undefined,
    isActive,
    /** A command's output is in the thread, so the goal's first turn can follow it. */
    commandEnded: Effect.suspend(() => (owed?.kind === "prompt" ? deliver : Effect.void)),
    /** The person typed a prompt. Unless it is one of trimtab's commands, it takes the thread from the goal. */
    typed: (isOwnCommand: boolean): Work<R> =>
      Effect.gen(function* () {
        const { isInteractive } = yield* threadFacts;
        const isOver = !isOwnCommand && (yield* isActive);
        const move = isOver ? yield* overrule({ kind: "paused", reason: "you sent a message" }) : undefined;
        if (move || !(isInteractive || owed?.kind === "prompt")) owed = undefined;
        if (move?.kind === "pause" && isInteractive) yield* host.announce(move);
      }),
    permissionRefused: Effect.whenEffect(overrule({ kind: "paused", reason: "a permission was refused" }), isActive),
    turnStarted: (id: string): Work<R> =>
      Effect.suspend(() => {
        turnId = id;
        return begin(deadline);
      }),
    turnWentOn: Effect.whenEffect(enforce({ kind: "turn-went-on" }), isActive),
    /** The agent has answered, and its turn is still open: the best time for the checks, since Esc reaches them. */
    check,
    /** A turn that only carried the verdict out has ended. */
    turnLeft: (): void => {
      turnId = undefined;
    },
    turnEnded: (end: TurnEnd): Work<R> =>
      Effect.gen(function* () {
        const id = turnId;
        if (end.kind === "turn-ended") yield* check(end);
        if (turnId === id) turnId = undefined;
        if (yield* isActive) {
          if (end.kind === "paused" || end.kind === "turn-failed") yield* overrule(end);
          else if (!owed && end.kind === "waiting") yield* keeper.host.show?.(WAITING) ?? Effect.void;
          else if (!owed) yield* overrule(end.kind === "cut-short" ? CUT_SHORT : INTERRUPTED);
        }
        const mustWait = owed?.kind === "prompt" && (yield* threadFacts).isInteractive;
        yield* mustWait ? deliverAfter(RETRY_DELAY_MS) : deliver;
      }),
  };
};

export type GoalTurns<R> = ReturnType<typeof makeGoalTurns<R>>;
