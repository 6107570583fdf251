import * as Effect from "effect/Effect";
import { requestOf } from "../readers/history/history.ts";
import { withPrompts } from "../readers/request/said.ts";
import { noteThread, threadFacts } from "./facts.ts";
import { keepQuietly, type RecordPorts, recall, recallWords } from "./record.ts";

/**
 * The user has typed a prompt: it joins the thread's record. Only the host knows who typed, and what is typed during a
 * turn is not among its messages, so this cannot wait for a compaction. A thread's first prompt is always among them,
 * and is only held in memory: a thread of one turn reads and writes nothing.
 */
export const hearPrompt = (prompt: string, isFirst: boolean): Effect.Effect<void, never, RecordPorts> =>
  Effect.gen(function* () {
    const request = requestOf(prompt);
    if (request === "") return;
    const { firstPrompt, isHearing } = yield* threadFacts;
    if (isFirst && firstPrompt === undefined && !isHearing) return yield* noteThread({ firstPrompt: prompt });
    const record = yield* recallWords;
    yield* keepQuietly({ ...record, said: withPrompts(record.said, [request]) });
    yield* noteThread({ isHearing: true, firstPrompt: undefined });
  });

/** Notes the turn that a prompt belongs to, and says whether that turn was running already. */
export const enterTurn = (turnId: string): Effect.Effect<boolean, never, RecordPorts> =>
  Effect.flatMap(recall, (record) =>
    record.turnId === turnId ? Effect.succeed(true) : Effect.as(keepQuietly({ ...record, turnId }), false),
  );
