import * as Effect from "effect/Effect";
import * as v from "valibot";
import { Store, type StoreError } from "../../ports/store.ts";
import { sweep } from "../../ports/sweep.ts";
import { clip } from "../domain/clip.ts";
import { decodedJsonOf, Texts } from "../domain/decode.ts";
import { hashOf } from "../domain/hash.ts";
import type { Message } from "../domain/message.ts";
import { STATE } from "../domain/state-folder.ts";
import { tasksOf } from "../readers/history/history.ts";
import { redact } from "../readers/secrets/redact.ts";
import { remembering } from "./remembering.ts";

const FOLDER = STATE.threads;
/** A host forgets a thread after 30 days; few people start this many in that time. */
const KEPT_THREADS = 1_000;

/** What a thread must remember that its own messages may lose. */
const ThreadRecord = v.object({
  version: v.literal(1),
  pins: Texts,
  /** A line for each of the last rules that did not fit. */
  refusals: Texts,
  /** What the user had asked before a compaction or a handoff took it out of the thread. */
  earlier: Texts,
  /** What had been decided before the last compaction, newest first. */
  decisions: v.optional(Texts),
  /** The command of the agent's that was failing at the last compaction. */
  failure: v.optional(v.object({ command: v.string(), exitCode: v.number(), output: v.string() })),
  /** A goal's last failing check, which ran outside the thread's own tool calls. */
  unmet: v.optional(
    v.object({
      goal: v.string(),
      failingCheck: v.object({ command: v.string(), output: v.string() }),
    }),
  ),
});
export type ThreadRecord = v.InferOutput<typeof ThreadRecord>;

export const EMPTY_RECORD: ThreadRecord = { version: 1, pins: [], refusals: [], earlier: [] };

const keyOf = (threadId: string): string =>
  `${FOLDER}/${/^[\w-]{1,100}$/.test(threadId) ? threadId : hashOf(threadId)}.json`;

/** `undefined` when the thread has none, or a damaged one. */
export const loadThreadRecord = (threadId: string): Effect.Effect<ThreadRecord | undefined, StoreError, Store> =>
  Effect.gen(function* () {
    const text = yield* (yield* Store).get(keyOf(threadId));
    if (text === undefined) return undefined;
    const record = decodedJsonOf(ThreadRecord, text);
    if (record === undefined) yield* Effect.logWarning(`${keyOf(threadId)} is damaged or of an unknown version`);
    return record;
  });

export const saveThreadRecord = (threadId: string, record: ThreadRecord): Effect.Effect<void, StoreError, Store> =>
  Effect.gen(function* () {
    const store = yield* Store;
    const isNew = (yield* store.get(keyOf(threadId))) === undefined;
    yield* store.put(keyOf(threadId), `${JSON.stringify(record)}\n`);
    if (isNew) yield* sweep(FOLDER, { kept: KEPT_THREADS });
  });

/** As much as an advisor or a note can use. */
const EARLIER = { charsEach: 2_000, chars: 16_000 };

const keptFormOf = remembering((request) => clip(redact(request), EARLIER.charsEach));

/** The requests worth keeping, redacted: the task, and then the newest that fit. */
export const earlierOf = (requests: ReadonlyArray<string>): ReadonlyArray<string> => {
  const { first } = tasksOf(requests);
  if (first === undefined) return [];
  const kept: Array<string> = [];
  let room = EARLIER.chars - EARLIER.charsEach;
  for (const request of new Set(requests.toReversed())) {
    if (request === first) continue;
    const shown = keptFormOf(request);
    room -= shown.length;
    if (room < 0) break;
    kept.unshift(shown);
  }
  return [keptFormOf(first), ...kept];
};

/** The thread with its lost requests back in front. */
export const withEarlier = ({ earlier }: ThreadRecord, messages: ReadonlyArray<Message>): ReadonlyArray<Message> => [
  ...earlier.map((text): Message => ({ role: "user", text, toolCalls: [] })),
  ...messages,
];
