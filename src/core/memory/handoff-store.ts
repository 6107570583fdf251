import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as v from "valibot";
import type { SessionIdentity } from "../../ports/session.ts";
import { Store, type StoreError } from "../../ports/store.ts";
import { sweep } from "../../ports/sweep.ts";
import { decodedJsonOf, Texts } from "../domain/decode.ts";
import { hashOf } from "../domain/hash.ts";
import { STATE } from "../domain/state-folder.ts";
import intro from "./handoff-intro.md";

const FOLDER = STATE.handoffs;
/** A project has at most two files: the note that waits, and the last one that was picked up. */
const KEPT_FILES = 200;
/** Long enough for a weekend. An older note describes a tree that has moved on. */
export const HANDOFF_DAYS = 4;
const DAY_MS = 86_400_000;

const Handoff = v.object({
  version: v.literal(1),
  project: v.string(),
  threadId: v.string(),
  writtenAt: v.number(),
  /** Written because the thread was near its limit, and not because the user asked. */
  isAutomatic: v.boolean(),
  note: v.string(),
  /** The next step that the user gave, which a renewal keeps. */
  nextStep: v.optional(v.string()),
  /** The thread that picks the note up takes these two over. */
  pins: Texts,
  earlier: Texts,
});
export type Handoff = v.InferOutput<typeof Handoff>;

const keyOf = (project: string, state: "waiting" | "taken"): string => `${FOLDER}/${hashOf(project)}.${state}.json`;

const read = (key: string): Effect.Effect<Handoff | undefined, StoreError, Store> =>
  Effect.gen(function* () {
    const text = yield* (yield* Store).get(key);
    if (text === undefined) return undefined;
    const handoff = decodedJsonOf(Handoff, text);
    if (handoff === undefined) yield* Effect.logWarning(`${key} is damaged or of an unknown version`);
    return handoff && (yield* Clock.currentTimeMillis) - handoff.writtenAt < HANDOFF_DAYS * DAY_MS
      ? handoff
      : undefined;
  });

/** The note that the project's next fresh thread would get. */
export const waitingHandoff = (project: string): Effect.Effect<Handoff | undefined, StoreError, Store> =>
  read(keyOf(project, "waiting"));

/** Leaves the note in place of any that waits in its project, and gives its path. */
export const saveHandoff = (handoff: Handoff): Effect.Effect<string, StoreError, Store> =>
  Effect.gen(function* () {
    const store = yield* Store;
    const key = keyOf(handoff.project, "waiting");
    yield* store.put(key, `${JSON.stringify(handoff)}\n`);
    yield* sweep(FOLDER, { kept: KEPT_FILES });
    return yield* store.pathOf(key);
  });

/** Takes the waiting note out of reach, and says whether there was one. Of several callers at once, one succeeds. */
export const dropHandoff = (project: string): Effect.Effect<boolean, StoreError, Store> =>
  Effect.flatMap(Store, (store) => store.move(keyOf(project, "waiting"), keyOf(project, "taken")));

/** The note for a fresh thread, given out once. One that the user asked for is given whatever the option says. */
export const takeHandoff = (
  { project, threadId }: SessionIdentity,
  isOptionOn: boolean,
): Effect.Effect<Handoff | undefined, StoreError, Store> =>
  Effect.gen(function* () {
    const waiting = yield* waitingHandoff(project);
    if (waiting === undefined || waiting.threadId === threadId || (waiting.isAutomatic && !isOptionOn))
      return undefined;
    return (yield* dropHandoff(project)) ? waiting : undefined;
  });

/** The note as the fresh thread reads it. Nothing that it quotes can close the tag. */
export const handoffBlockOf = ({ note }: Handoff): string =>
  `<trimtab-handoff>\n${intro.trim()}\n\n${note.replace(/<(?=\/?(?:trimtab-|system-reminder))/gi, "&lt;")}\n</trimtab-handoff>`;
