import * as Effect from "effect/Effect";
import { failOpen } from "../../core/domain/fail-open.ts";
import { loadGoal } from "../../core/goal/saved.ts";
import { isRunning, NO_GOAL } from "../../core/goal/state.ts";
import * as Facts from "../../core/thread/facts.ts";
import { hearPrompt } from "../../core/thread/prompt.ts";
import { restate } from "../../core/thread/summary.ts";
import type { Ledger } from "../../ports/ledger.ts";
import { Session } from "../../ports/session.ts";
import type { Store } from "../../ports/store.ts";
import type { Answer, HookEvent } from "./event.ts";

/** Pins what the user types, and gives the pins back after a compaction and to each subagent. */
export const answerPins = (event: HookEvent): Effect.Effect<Answer, never, Ledger | Store> =>
  Effect.gen(function* () {
    const { hook_event_name: name, session_id: threadId, prompt, source } = event;
    const isCompacted = name === "SessionStart" && source === "compact";
    if (prompt !== undefined && event.agent_id === undefined && event.transcript_path !== null)
      return { message: (yield* hearPrompt(prompt)).warnings.join("\n") };
    if (!isCompacted && name !== "SubagentStart") return {};
    const { goal } = isCompacted
      ? yield* failOpen("the goal was not restated", Effect.succeed(NO_GOAL))(loadGoal(threadId))
      : NO_GOAL;
    yield* Facts.noteThread({ goal: goal && { condition: goal.plan.condition, isRunning: isRunning(goal) } });
    return { context: (yield* restate("", isCompacted))?.block };
  }).pipe(
    Effect.provideService(Session, {
      messages: Effect.succeed([]),
      identity: Effect.succeed({ threadId: event.session_id, project: event.cwd }),
    }),
    Effect.provide(Facts.layer),
  );
