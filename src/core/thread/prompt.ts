import * as Effect from "effect/Effect";
import { Session, type SessionError } from "../../ports/session.ts";
import { pinsAfter, pinsOfThread } from "../memory/typed-rules.ts";
import { noteThread } from "./facts.ts";
import { keepPins, type RecordPorts, recall, storedRecord } from "./record.ts";

/** Takes up a thread's pins, from its record or else from its messages. */
export const openThread: Effect.Effect<void, SessionError, RecordPorts> = Effect.gen(function* () {
  const stored = yield* storedRecord;
  const pins = stored?.pins ?? pinsOfThread(yield* (yield* Session).messages);
  if (stored === undefined && pins.length > 0) yield* keepPins({ pins, added: [], refused: [] });
  yield* noteThread({ pins });
});

/** Pins the rules of a prompt, and gives the lines that say so and those that warn. */
export const hearPrompt = (text: string) =>
  Effect.gen(function* () {
    const change = pinsAfter((yield* recall).pins, text);
    const first = change.pins.length - change.added.length + 1;
    const pinned = change.added.map((pin, at) => `Pinned (${first + at}) ${pin.replace(/\s+/g, " ")}`);
    return { pinned, warnings: change.added.length + change.refused.length === 0 ? [] : yield* keepPins(change) };
  });
