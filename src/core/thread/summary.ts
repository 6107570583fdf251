import * as Effect from "effect/Effect";
import { Ledger } from "../../ports/ledger.ts";
import { Session } from "../../ports/session.ts";
import { compactedInto } from "../memory/compacted.ts";
import { restatementOf, withoutQuotations } from "../memory/pins-block.ts";
import { threadFacts } from "./facts.ts";
import { recall, rememberQuietly } from "./record.ts";

export const countAddition = (text: string): Effect.Effect<void, never, Ledger> =>
  Effect.flatMap(Ledger, (ledger) => ledger.record({ kind: "addition", feature: "pins", chars: text.length }));

/** Keeps what a summary is about to take out of the thread, for notes and the advisor. */
export const keepBeforeSummary = Effect.gen(function* () {
  const messages = yield* (yield* Session).messages;
  yield* rememberQuietly((record) => compactedInto(record, messages));
});

/** What a loop must be told that holds only `kept`. The goal is the main loop's alone, and only while it runs. */
export const restate = (kept: string, isMain: boolean) =>
  Effect.gen(function* () {
    const { pins } = yield* recall;
    const { goal: held } = yield* threadFacts;
    const goal = isMain && held?.isRunning ? held.condition : undefined;
    const block = restatementOf(kept, pins, goal);
    if (block === undefined) return undefined;
    yield* countAddition(block);
    return { block, after: (summary: string) => `${withoutQuotations(summary, pins, goal)}\n\n${block}` };
  });
