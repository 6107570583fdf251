import * as Effect from "effect/Effect";
import { failOpen } from "../../core/domain/fail-open.ts";
import { loadGoal } from "../../core/goal/saved.ts";
import { isRunning, NO_GOAL } from "../../core/goal/state.ts";
import { refusalLineOf } from "../../core/memory/pin-list.ts";
import { pinsBlockOf } from "../../core/memory/pins-block.ts";
import { EMPTY_RECORD, loadThreadRecord, saveThreadRecord } from "../../core/memory/thread-record.ts";
import { pinsAfter } from "../../core/memory/typed-rules.ts";
import { Ledger } from "../../ports/ledger.ts";
import type { Store, StoreError } from "../../ports/store.ts";
import type { Answer, HookEvent } from "./event.ts";

/** Pins what the user types, and gives the pins back after a compaction and to each subagent. */
export const answerPins = (event: HookEvent): Effect.Effect<Answer, StoreError, Ledger | Store> =>
  Effect.gen(function* () {
    const { hook_event_name: name, session_id: threadId, prompt, source } = event;
    const isCompacted = name === "SessionStart" && source === "compact";
    const isTyped = prompt !== undefined && event.agent_id === undefined && event.transcript_path !== null;
    if (!isTyped && !isCompacted && name !== "SubagentStart") return {};

    const record = (yield* loadThreadRecord(threadId)) ?? EMPTY_RECORD;
    if (isTyped) {
      const { pins, added, refused } = pinsAfter(record.pins, prompt);
      if (added.length > 0) yield* saveThreadRecord(threadId, { ...record, pins });
      return { message: refused.map(refusalLineOf).join("\n") };
    }
    const { goal } = isCompacted
      ? yield* failOpen("the goal was not restated", Effect.succeed(NO_GOAL))(loadGoal(threadId))
      : NO_GOAL;
    const context = pinsBlockOf(record.pins, goal && isRunning(goal) ? goal.plan.condition : undefined);
    if (context) yield* (yield* Ledger).record({ kind: "addition", feature: "pins", chars: context.length });
    return { context };
  });
