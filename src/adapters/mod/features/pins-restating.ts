import * as Effect from "effect/Effect";
import { restatementOf, withoutQuotations } from "../../../core/memory/pins-block.ts";
import { isSummary } from "../../../core/readers/history/history.ts";
import { threadFacts } from "../../../core/thread/facts.ts";
import { Ledger } from "../../../ports/ledger.ts";
import type { Hook } from "../feature.ts";

export const countAddition = (text: string): Effect.Effect<void, never, Ledger> =>
  Effect.flatMap(Ledger, (ledger) => ledger.record({ kind: "addition", feature: "pins", chars: text.length }));

export interface Restating {
  readonly onCompact: Hook<"session.compact">;
  readonly onSummary: Hook<"session.append">;
  readonly onPrompt: Hook<"prompt.submit">;
  readonly forget: () => void;
}

/**
 * Puts the pins and the goal at the end of each compaction's summary, as its row is stored. `session.compact` only
 * looks: a summary changed there stops being one to the host, and in the terminal a changed list hides the row from us.
 */
export const makeRestating = (): Restating => {
  /** For each loop that is waiting for its summary's row, the text of the messages that the compaction kept. */
  const due = new Map<string | undefined, string>();

  /** The goal is the main loop's alone, and a paused one is restated when it resumes. */
  const restate = (agentId: string | undefined) =>
    Effect.gen(function* () {
      const { pins, goal: held } = yield* threadFacts;
      const goal = agentId === undefined && held?.isRunning ? held.condition : undefined;
      const block = restatementOf(due.get(agentId) ?? "", pins, goal);
      due.delete(agentId);
      if (block !== undefined) yield* countAddition(block);
      return { pins, goal, block };
    });

  return {
    forget: () => due.clear(),
    onCompact: (event, next) =>
      Effect.tap(next(event), ({ messages }) => {
        // A summary made ahead of time comes through here again when it is used.
        if (messages === undefined || event.trigger === "precompute") return;
        due.set(event.agentId, messages.flatMap(({ text }) => (isSummary(text) ? [] : [text])).join("\n"));
      }),
    onSummary: (event, next) =>
      Effect.gen(function* () {
        const { pins, goal, block } = yield* restate(event.agentId);
        if (block === undefined) return yield* next(event);
        const content = event.message.content.map((part) =>
          typeof part.text === "string" && isSummary(part.text)
            ? { ...part, text: `${withoutQuotations(part.text, pins, goal)}\n\n${block}` }
            : part,
        );
        return yield* next({ ...event, message: { ...event.message, content } });
      }),
    // Another plugin that changes the list hides the row too. The pins then go with the next prompt.
    onPrompt: (event, next) =>
      Effect.gen(function* () {
        const block = due.has(undefined) ? (yield* restate(undefined)).block : undefined;
        return yield* next(block === undefined ? event : { ...event, context: [...(event.context ?? []), block] });
      }),
  };
};
