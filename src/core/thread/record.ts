import * as Effect from "effect/Effect";
import { Session } from "../../ports/session.ts";
import type { Store } from "../../ports/store.ts";
import type { FailingCheck } from "../domain/command-output.ts";
import { failOpen } from "../domain/fail-open.ts";
import { stillFailing } from "../memory/handoff-facts.ts";
import { type PinChange, refusalLineOf } from "../memory/pin-list.ts";
import {
  EMPTY_RECORD,
  loadThreadRecord,
  saveThreadRecord,
  type ThreadRecord,
  withEarlier,
} from "../memory/thread-record.ts";
import { redact } from "../readers/secrets/redact.ts";
import { noteThread, type Thread, threadFacts } from "./facts.ts";

export type RecordPorts = Session | Store | Thread;

/** `/trimtab` shows this many of the rules that did not fit. Each was also reported when it was typed. */
const KEPT_REFUSALS = 10;

const save = (threadId: string, record: ThreadRecord) =>
  Effect.zipRight(
    saveThreadRecord(threadId, record),
    failOpen(
      "a fork will not find this thread's record",
      Effect.void,
    )(Effect.flatMap(Session, ({ recordOwner }) => recordOwner?.set(threadId) ?? Effect.void)),
  );

/** A fork has a new id, but its transcript still names the thread that it came from, and it starts with a copy of that record. */
export const storedRecord: Effect.Effect<ThreadRecord | undefined, never, Session | Store> = Effect.gen(function* () {
  const { identity, recordOwner } = yield* Session;
  const { threadId } = yield* identity;
  const own = yield* loadThreadRecord(threadId);
  if (own !== undefined) return own;
  const owner = recordOwner && (yield* recordOwner.get);
  const inherited = owner !== undefined && owner !== threadId ? yield* loadThreadRecord(owner) : undefined;
  if (inherited !== undefined) yield* Effect.ignore(save(threadId, inherited));
  return inherited;
}).pipe(failOpen("the thread's record was not read", Effect.succeed(undefined)));

/** The thread's record. The pins in memory outrank the stored ones, which a full disk may have left behind. */
export const recall: Effect.Effect<ThreadRecord, never, RecordPorts> = Effect.zipWith(
  storedRecord,
  threadFacts,
  (stored = EMPTY_RECORD, { pins }) => (pins.length > 0 ? { ...stored, pins } : stored),
);

/** Saves a change to the record, and gives a line for the user if it could not. */
export const remember = (
  change: (record: ThreadRecord) => Partial<ThreadRecord>,
): Effect.Effect<ReadonlyArray<string>, never, RecordPorts> =>
  Effect.gen(function* () {
    const record = yield* recall;
    const { threadId } = yield* (yield* Session).identity;
    yield* save(threadId, { ...record, ...change(record) });
  }).pipe(
    Effect.match({
      onSuccess: () => [],
      onFailure: ({ message }) => [`The change holds for now, but may not outlast a resume: ${message}`],
    }),
  );

/** Puts a changed list of pins in force, and gives the lines that the user must see. */
export const keepPins = ({ pins, refused }: PinChange): Effect.Effect<ReadonlyArray<string>, never, RecordPorts> =>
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

/** Gives `work` the thread with the requests that compactions took out of it, and the record that they came from. */
export const inWholeThread = <A, E, R>(
  work: (record: ThreadRecord) => Effect.Effect<A, E, R>,
): Effect.Effect<A, E, Exclude<R, Session> | RecordPorts> =>
  Effect.gen(function* () {
    const session = yield* Session;
    const record = yield* recall;
    const messages = Effect.map(session.messages, (kept) => withEarlier(record, kept));
    return yield* Effect.provideService(work(record), Session, { ...session, messages });
  });

export const rememberQuietly = (change: Parameters<typeof remember>[0]): Effect.Effect<unknown, never, RecordPorts> =>
  Effect.flatMap(remember(change), (lines) => Effect.forEach(lines, (line) => Effect.logWarning(line)));

/** Keeps a goal's failing check, or that it has none, for the time after the goal and for other processes. */
export const keepUnmet = (goal: string, check: FailingCheck | undefined): Effect.Effect<void, never, RecordPorts> =>
  Effect.gen(function* () {
    const unmet = check && {
      goal: redact(goal),
      failingCheck: { command: redact(check.command), output: redact(check.output) },
    };
    if (unmet ?? (yield* recall).unmet) yield* rememberQuietly(() => ({ unmet }));
  });

/** The running goal's failing check, else the last goal's for as long as it has not passed. */
export const failingCheckIn = ({
  unmet,
}: ThreadRecord): Effect.Effect<FailingCheck | undefined, never, Session | Thread> =>
  Effect.gen(function* () {
    const facts = yield* threadFacts;
    if (facts.goal?.isRunning) return facts.failingCheck;
    return unmet && stillFailing(unmet.failingCheck, yield* (yield* Session).messages);
  }).pipe(failOpen("the goal's failing check was not read", Effect.succeed(undefined)));
