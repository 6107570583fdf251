import * as Effect from "effect/Effect";
import * as Ref from "effect/Ref";
import { advisesOnStall } from "../../core/advise/workflow.ts";
import { reasonOf } from "../../core/domain/fail-open.ts";
import { callsOf } from "../../core/domain/message.ts";
import type { Settings } from "../../core/domain/settings.ts";
import { advance } from "../../core/goal/advance.ts";
import { baselineOf } from "../../core/goal/check-files.ts";
import { admissionOf, type CheckPorts } from "../../core/goal/checks.ts";
import { abandon, type Happening } from "../../core/goal/machine.ts";
import { planOf } from "../../core/goal/plan.ts";
import { loadGoal, saveGoal } from "../../core/goal/saved.ts";
import { type GoalState, isRunning, NO_GOAL } from "../../core/goal/state.ts";
import { finalTextOf, planLinesOf } from "../../core/goal/wording.ts";
import { codexGoalWordsOf, verbOf } from "../../core/readers/request/goal-verb.ts";
import type { Ledger } from "../../ports/ledger.ts";
import { Shell } from "../../ports/shell.ts";
import type { Store } from "../../ports/store.ts";
import { latestTurnOf } from "../transcript/codex-turn.ts";
import { openTranscript } from "../transcript/session.ts";
import { adviseOnCodex } from "./advisor.ts";
import type { Answer, HookEvent } from "./event.ts";
import { sandboxedShellOf } from "./sandbox.ts";

type Needs = CheckPorts | Ledger | Store;

/** Tells the engine, with the state saved afterwards: each hook is a process of its own. */
const tell = ({ session_id, transcript_path }: HookEvent, saved: GoalState, happening: Happening, settings: Settings) =>
  Effect.gen(function* () {
    const rollout = transcript_path ?? "";
    const shell = yield* Shell;
    const state = yield* Ref.make(saved);
    const move = yield* advance(state, happening, {
      toolCalls: Effect.flatMap(openTranscript(rollout), ({ messages }) => messages).pipe(
        Effect.match({ onSuccess: callsOf, onFailure: () => [] }),
      ),
      advise: (stall) =>
        adviseOnCodex(rollout, stall, [], settings).pipe(
          Effect.map(({ outcome, text }) => (outcome === "failed" ? "" : text)),
          Effect.provideService(Shell, shell),
        ),
    }).pipe(
      Effect.provideService(
        Shell,
        happening.kind === "turn-ended" ? sandboxedShellOf(shell, yield* latestTurnOf(rollout)) : shell,
      ),
    );
    const after = yield* Ref.get(state);
    yield* saveGoal(session_id, after);
    return { move, goal: after.goal };
  });

/** A goal that is still marked as running at a prompt lost its turn to Esc, of which no hook is told. */
const TYPED_OVER = "you typed a message; `trimtab goal resume` goes on";

const happeningOf = (
  words: string,
  folder: string,
  settings: Settings,
): Effect.Effect<Happening, unknown, CheckPorts> =>
  Effect.gen(function* () {
    const verb = verbOf(words);
    if (verb === "show" || verb === "pause") return { kind: "paused", reason: TYPED_OVER };
    if (verb === "clear") return { kind: "cleared", reason: "you ended it" };
    if (verb === "resume") return { kind: "resumed" };
    const plan = yield* planOf(words);
    const { refusal } = yield* admissionOf(plan);
    if (refusal !== undefined) return yield* Effect.fail(refusal);
    const canAdvise = advisesOnStall(settings);
    return { kind: "set", plan, baseline: yield* baselineOf(plan, folder), canAdvise };
  });

const onCommand = (event: HookEvent, words: string, settings: Settings): Effect.Effect<Answer, unknown, Needs> =>
  Effect.gen(function* () {
    if (event.transcript_path === null)
      return yield* Effect.fail("a goal needs a saved thread, so leave out --ephemeral");
    const saved = yield* Effect.orElseSucceed(loadGoal(event.session_id), () => NO_GOAL);
    const paused = abandon(saved, TYPED_OVER);
    const { move, goal } = yield* tell(event, paused, yield* happeningOf(words, event.cwd, settings), settings);
    if (goal === undefined) return { block: "trimtab: this thread has no goal" };
    return move?.kind === "prompt"
      ? { context: move.text, message: `trimtab: goal set: ${planLinesOf(goal.plan).join("; ")}` }
      : { block: finalTextOf(goal) };
  });

const onMessage = (event: HookEvent, saved: GoalState): Effect.Effect<Answer, unknown, Needs> => {
  const paused = abandon(saved, TYPED_OVER);
  return Effect.as(saveGoal(event.session_id, paused), { message: paused.goal && finalTextOf(paused.goal) });
};

const onStop = (event: HookEvent, saved: GoalState, settings: Settings): Effect.Effect<Answer, unknown, Needs> =>
  Effect.gen(function* () {
    const answer = event.last_assistant_message ?? "";
    const { move } = yield* tell(event, saved, { kind: "turn-ended", answer }, settings);
    if (move === undefined) return {};
    return move.kind === "prompt" ? { block: move.text } : { message: finalTextOf(move.goal) };
  });

/** The goal engine on Codex's hooks: set at a prompt, checked at Stop. Whatever goes wrong is said, and is no pass. */
export const answerGoal = (event: HookEvent, settings: Settings): Effect.Effect<Answer, never, Needs> => {
  const failing = (part: "block" | "message") =>
    Effect.catchAllCause((cause) => Effect.succeed({ [part]: `trimtab: goal not met: ${reasonOf(cause)}` }));
  if (event.agent_id !== undefined) return Effect.succeed({});
  const words = codexGoalWordsOf(event.prompt ?? "");
  if (words !== undefined) return onCommand(event, words, settings).pipe(failing("block"));
  if (event.prompt === undefined && event.hook_event_name !== "Stop") return Effect.succeed({});
  return Effect.matchEffect(loadGoal(event.session_id), {
    onFailure: ({ message }) =>
      Effect.succeed({ message: `trimtab: if this thread has a goal, it is not being checked: ${message}` }),
    onSuccess: (saved) =>
      saved.goal === undefined || !isRunning(saved.goal)
        ? Effect.succeed({})
        : (event.prompt === undefined ? onStop(event, saved, settings) : onMessage(event, saved)).pipe(
            failing("message"),
          ),
  });
};
