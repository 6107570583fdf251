import * as Effect from "effect/Effect";
import { failOpen } from "../../../core/domain/fail-open.ts";
import { type PinChange, refusalLineOf } from "../../../core/memory/pin-list.ts";
import {
  EMPTY_RECORD,
  loadThreadRecord,
  saveThreadRecord,
  type ThreadRecord,
  withEarlier,
} from "../../../core/memory/thread-record.ts";
import { Session } from "../../../ports/session.ts";
import type { Store } from "../../../ports/store.ts";
import type { PluginServices } from "../feature.ts";
import { noteThread, type Thread, threadFacts } from "../thread.ts";

/** `/trimtab` shows this many of the rules that did not fit. Each was also reported when it was typed. */
const KEPT_REFUSALS = 10;

export const storedRecord: Effect.Effect<ThreadRecord | undefined, never, Session | Store> = Session.pipe(
  Effect.flatMap(({ identity }) => identity),
  Effect.flatMap(({ threadId }) => loadThreadRecord(threadId)),
  failOpen("the thread's record was not read", Effect.succeed(undefined)),
);

/** The thread's record. The pins in memory outrank the stored ones, which a full disk may have left behind. */
export const recall: Effect.Effect<ThreadRecord, never, Session | Store | Thread> = Effect.zipWith(
  storedRecord,
  threadFacts,
  (stored = EMPTY_RECORD, { pins }) => (pins.length > 0 ? { ...stored, pins } : stored),
);

/** Saves a change to the record, and gives a line for the user if it could not. */
export const remember = (
  change: (record: ThreadRecord) => Partial<ThreadRecord>,
): Effect.Effect<ReadonlyArray<string>, never, PluginServices> =>
  Effect.gen(function* () {
    const record = yield* recall;
    const { threadId } = yield* (yield* Session).identity;
    yield* saveThreadRecord(threadId, { ...record, ...change(record) });
  }).pipe(
    Effect.match({
      onSuccess: () => [],
      onFailure: ({ message }) => [`The change holds for now, but may not outlast a resume: ${message}`],
    }),
  );

/** Puts a changed list of pins in force, and gives the lines that the user must see. */
export const keepPins = ({ pins, refused }: PinChange): Effect.Effect<ReadonlyArray<string>, never, PluginServices> =>
  Effect.gen(function* () {
    yield* noteThread({ pins });
    const lines = refused.slice(-KEPT_REFUSALS).map(refusalLineOf);
    if (refused.length > lines.length)
      lines.push(`Not pinned, for lack of room: ${refused.length - lines.length} more rules`);
    const unsaved = yield* remember(({ refusals }) => ({
      pins,
      refusals: [...new Set([...refusals, ...lines])].slice(-KEPT_REFUSALS - 1),
    }));
    return [...lines, ...unsaved];
  });

/** Gives `work` the thread with the requests that compactions took out of it. */
export const inWholeThread = <A, E, R>(
  work: Effect.Effect<A, E, R>,
): Effect.Effect<A, E, Exclude<R, Session> | Session | Store | Thread> =>
  Effect.gen(function* () {
    const session = yield* Session;
    const record = yield* recall;
    const messages = Effect.map(session.messages, (kept) => withEarlier(record, kept));
    return yield* Effect.provideService(work, Session, { ...session, messages });
  });
