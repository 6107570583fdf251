import * as Effect from "effect/Effect";
import * as Predicate from "effect/Predicate";
import * as Ref from "effect/Ref";
import { failOpen } from "../../../../core/domain/fail-open.ts";
import { callsOf } from "../../../../core/domain/message.ts";
import type { Settings } from "../../../../core/domain/settings.ts";
import { advance, type GoalTools, type Move } from "../../../../core/goal/advance.ts";
import { abandon, type Happening } from "../../../../core/goal/machine.ts";
import type { Check } from "../../../../core/goal/plan.ts";
import type { Stall } from "../../../../core/goal/prompts.ts";
import { loadGoal, saveGoal } from "../../../../core/goal/saved.ts";
import { failingCheckOf, type Goal, isOpen, isRunning, NO_GOAL } from "../../../../core/goal/state.ts";
import { adviseThread } from "../../../../core/thread/advice.ts";
import { keepChecks } from "../../../../core/thread/checks.ts";
import { noteThread, threadFacts } from "../../../../core/thread/facts.ts";
import { Session } from "../../../../ports/session.ts";
import { Shell } from "../../../../ports/shell.ts";
import type { PluginServices } from "../../feature.ts";
import { callHost, Host, show } from "../../host.ts";
import { shellOf } from "../../ports/shell.ts";

export type Hooked<A> = Effect.Effect<A, never, PluginServices>;

/** Holds the thread's goal, and keeps its saved copy, the thread's facts and the screen in step with it. */
export interface Keeper {
  readonly goal: Effect.Effect<Goal | undefined>;
  /** The check that started last. */
  readonly check: Effect.Effect<Check | undefined>;
  readonly tell: (happening: Happening) => Hooked<Move | undefined>;
  /** Takes up the thread's saved goal, paused, unless this thread is already held. */
  readonly open: Hooked<void>;
  /** Why the saved goal could not be taken up, if it could not. */
  readonly unreadable: Effect.Effect<string | undefined>;
  /** Lets the thread go. Module state outlives it. */
  readonly close: Hooked<void>;
}

/** Checks run in the user's sandbox when it is on. If the settings cannot be read, they run there or not at all. */
const confinedShell = Effect.gen(function* () {
  const host = yield* Host;
  const isSandboxed = yield* Effect.cached(
    Effect.match(Effect.tryPromise(host.settings.read), {
      onSuccess: ({ sandbox }) => Predicate.isRecord(sandbox) && sandbox.enabled === true,
      onFailure: () => true,
    }),
  );
  return Shell.of({
    run: (request) =>
      Effect.flatMap(isSandboxed, (isOn) =>
        shellOf(host, { sandbox: isOn || undefined, endsAtExit: true }).run(request),
      ),
  });
});

export const confined = Effect.provideServiceEffect(Shell, confinedShell);

const adviceOf = (stall: Stall, settings: Settings) =>
  Effect.gen(function* () {
    const { outcome, text } = yield* adviseThread({ ...stall, settings });
    return outcome === "failed" ? yield* Effect.as(show(text), "") : text;
  });

export const keeperOf = (settings: Settings): Keeper => {
  const state = Ref.unsafeMake(NO_GOAL);
  const check = Ref.unsafeMake<Check | undefined>(undefined);
  const threadId = Ref.unsafeMake<string | undefined>(undefined);
  const unreadable = Ref.unsafeMake<string | undefined>(undefined);
  const goal = Effect.map(Ref.get(state), (it) => it.goal);
  const redraw = Effect.ignore(callHost((host) => host.ui.invalidate("ui.render")));

  const publish = Effect.gen(function* () {
    const now = yield* goal;
    yield* noteThread({
      goal: now && isOpen(now) ? { condition: now.plan.condition, isRunning: isRunning(now) } : undefined,
      failingCheck: now && isRunning(now) ? failingCheckOf(now) : undefined,
    });
    yield* redraw;
  });

  const save = Effect.gen(function* () {
    const id = yield* Ref.get(threadId);
    if (id !== undefined) yield* saveGoal(id, yield* Ref.get(state));
  }).pipe(failOpen("the goal was not saved, so it will not outlive this process", Effect.void));

  const tools: GoalTools<PluginServices> = {
    judgeModel: settings.judgeModel,
    spent: Effect.map(threadFacts, ({ spent }) => spent),
    toolCalls: Effect.flatMap(Session, ({ messages }) => messages).pipe(
      Effect.map(callsOf),
      failOpen("the judge does not see the tool calls", Effect.succeed([])),
    ),
    advise: (stall) => Effect.zipRight(redraw, adviceOf(stall, settings)),
    onCheck: (started) => Effect.zipRight(Ref.set(check, started), redraw),
    onReport: show,
  };

  const load = Effect.gen(function* () {
    const { threadId: id } = yield* (yield* Session).identity;
    if ((yield* Ref.getAndSet(threadId, id)) === id) return;
    const { epoch } = yield* Ref.getAndUpdate(state, (held) => ({ ...NO_GOAL, epoch: held.epoch + 1 }));
    const paused = abandon({ ...(yield* loadGoal(id)), epoch: epoch + 1 }, "Claude Code was closed");
    yield* Ref.set(state, paused);
    yield* publish;
    if (paused.goal?.phase === "paused")
      yield* show("this thread has a paused goal: /goal shows it, /goal resume goes on");
  });

  return {
    goal,
    check: Ref.get(check),
    tell: (happening) =>
      Effect.gen(function* () {
        const before = yield* Ref.get(state);
        const move = yield* confined(advance(state, happening, tools));
        const after = yield* Ref.get(state);
        if (before === after) return move;
        yield* Effect.zipRight(publish, save);
        if (after.goal) yield* keepChecks(after.goal);
        return move;
      }),
    open: Effect.catchAll(load, ({ message }) =>
      Effect.zipRight(Ref.set(unreadable, message), Effect.logWarning(`no saved goal was taken up: ${message}`)),
    ),
    unreadable: Ref.get(unreadable),
    close: Effect.all([
      Ref.set(threadId, undefined),
      Ref.set(unreadable, undefined),
      Ref.update(state, ({ epoch }) => ({ ...NO_GOAL, epoch: epoch + 1 })),
      publish,
    ]),
  };
};
