import * as Effect from "effect/Effect";
import { Ledger } from "../../ports/ledger.ts";
import { Session } from "../../ports/session.ts";
import type { Settings } from "../domain/settings.ts";
import { draftHandoff, type HandoffRequest } from "../memory/handoff.ts";
import {
  dropHandoff,
  HANDOFF_DAYS,
  handoffBlockOf,
  saveHandoff,
  takeHandoff,
  waitingHandoff,
} from "../memory/handoff-store.ts";
import { addPins } from "../memory/pin-list.ts";
import { isFresh } from "../readers/history/history.ts";
import { threadFacts } from "./facts.ts";
import { inWholeThread, keepPins, recall, remember } from "./record.ts";

const identity = Effect.flatMap(Session, (session) => session.identity);

/** The note for the thread as it stands, with what its record and its goal add. */
export const draftNote = (request: Pick<HandoffRequest, "isAutomatic" | "nextStep" | "improveWith">) =>
  Effect.flatMap(threadFacts, ({ goal, failingCheck }) =>
    inWholeThread((record) =>
      draftHandoff({ ...request, pins: record.pins, goal: goal?.condition, failingCheck, record }),
    ),
  );

/** Answers the words after `/handoff`, in lines for the user. */
export const answerHandoff = (words: string, { handoffModel }: Settings) =>
  Effect.gen(function* () {
    if (/^\s*drop\s*$/i.test(words))
      return [(yield* dropHandoff((yield* identity).project)) ? "The note is discarded." : "No note is waiting."];
    const improveWith = handoffModel === "" ? undefined : { model: handoffModel };
    const drafted = yield* draftNote({ isAutomatic: false, nextStep: words.trim(), improveWith });
    if (drafted === undefined) return ["There is nothing to hand off yet."];
    const fate = yield* Effect.match(saveHandoff(drafted.handoff), {
      onSuccess: () =>
        `The next fresh thread in this project gets this note, once, within ${HANDOFF_DAYS} days. \`/clear\` starts one; \`/handoff drop\` discards the note.`,
      onFailure: ({ message }) => `The note was not saved, so copy it from here: ${message}`,
    });
    return ["handoff", drafted.handoff.note, drafted.fallback ?? [], fate].flat();
  });

/**
 * Writes a note once the thread is near its limit, and keeps its own current for as long as it waits. The user's own
 * stays theirs. It gives lines for the user.
 */
export const writeNoteIfDue = <R>(
  percentFull: Effect.Effect<number, { readonly message: string }, R>,
  { handoffAtPercent }: Settings,
) =>
  Effect.gen(function* () {
    const { project, threadId } = yield* identity;
    const waiting = yield* waitingHandoff(project);
    const own = waiting?.threadId === threadId ? waiting : undefined;
    // What the user asked for in another thread is not written over.
    if (waiting?.isAutomatic === false && own === undefined) return [];
    if (!own?.isAutomatic && (yield* percentFull) < handoffAtPercent) return [];
    const drafted = yield* draftNote({ isAutomatic: own?.isAutomatic ?? true, nextStep: own?.nextStep });
    if (drafted === undefined) return [];
    yield* saveHandoff(drafted.handoff);
    return own ? [] : ["This thread is near its limit. A handoff note is ready: /clear goes on from it."];
  }).pipe(Effect.catchAll(({ message }) => Effect.succeed([`No handoff note was written: ${message}`])));

/** At a fresh thread's first prompt: the waiting note, if it is for this thread, with its pins and prompts taken over. */
export const pickUpNote = (settings: Settings) =>
  Effect.gen(function* () {
    const thread = yield* identity;
    const isDue = (yield* waitingHandoff(thread.project)) && isFresh(yield* (yield* Session).messages);
    const handoff = isDue ? yield* takeHandoff(thread, settings.handoff) : undefined;
    if (handoff === undefined) return undefined;
    const block = handoffBlockOf(handoff);
    const refusals = settings.pins ? yield* keepPins(addPins(handoff.pins, (yield* recall).pins)) : [];
    yield* remember(() => ({ earlier: handoff.earlier }));
    return {
      block,
      lines: ["Picked up the handoff note of an earlier thread.", ...refusals],
      /** For when the prompt has gone to the model. */
      count: Effect.flatMap(Ledger, (ledger) =>
        ledger.record({ kind: "addition", feature: "handoff", chars: block.length }),
      ),
      /** For when it has not. */
      putBack: saveHandoff(handoff),
    };
  });

export const handoffStatus = (settings: Settings) =>
  Effect.gen(function* () {
    const waiting = yield* waitingHandoff((yield* identity).project);
    const mode = settings.handoff ? `on, at ${settings.handoffAtPercent}% of the context` : "only by `/handoff`";
    return [waiting && (settings.handoff || !waiting.isAutomatic) ? `${mode}; a note is waiting` : mode];
  });
