import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as v from "valibot";
import { Store, type StoreError } from "../../ports/store.ts";
import { decodedJsonOf, Texts } from "../domain/decode.ts";
import { STATE } from "../domain/state-folder.ts";
import { Usage } from "../domain/usage.ts";
import { redact } from "../readers/secrets/redact.ts";
import type { Brief, Briefer } from "./decide.ts";
import type { BriefRequest } from "./spec.ts";
import { ROUTES } from "./triage.ts";

const FOLDER = STATE.decisions;

const Decision = v.object({
  version: v.literal(1),
  at: v.string(),
  prompt: v.string(),
  history: Texts,
  checks: v.optional(Texts),
  isAutonomous: v.boolean(),
  route: v.picklist(ROUTES),
  pins: Texts,
  /** The backend that was chosen; `by` differs after a fallback. */
  backend: v.string(),
  by: v.string(),
  /** Absent, the close one. A replay reads the prompt the same way. */
  reader: v.optional(v.picklist(["quick", "close"])),
  latencyMs: v.number(),
  call: v.optional(v.object({ model: v.string(), usage: v.optional(Usage) })),
});
export type Decision = v.InferOutput<typeof Decision>;

/** Keeps one decision, secrets redacted, in a file of its own, so that any number of processes can record at once. */
export const recordDecision = (
  request: BriefRequest,
  brief: Brief,
  { backend, reader }: Briefer,
): Effect.Effect<void, StoreError, Store> =>
  Effect.gen(function* () {
    const at = new Date(yield* Clock.currentTimeMillis).toISOString();
    const prompt = redact(request.prompt);
    const decision: Decision = {
      version: 1,
      at,
      prompt,
      history: (request.history ?? []).map(redact),
      checks: request.checks?.map(redact),
      isAutonomous: request.isAutonomous,
      route: brief.route,
      // A pin cut from a secret would no longer look like one, so only what the redacted prompt holds is kept.
      pins: brief.pins.map((pin) => pin.text).filter((pin) => prompt.includes(pin)),
      backend,
      by: brief.by,
      reader: reader.name,
      latencyMs: brief.latencyMs,
      call: brief.call,
    };
    const name = `${at.replace(/[:.]/g, "-")}-${crypto.randomUUID().slice(0, 8)}`;
    yield* (yield* Store).put(`${FOLDER}/${name}.json`, `${JSON.stringify(decision)}\n`);
  });

export interface Recorded {
  /** Oldest first. */
  readonly decisions: ReadonlyArray<Decision>;
  /** Files that are torn, or of a version that this build does not know. */
  readonly skipped: number;
  /** Decisions before the newest `last`, which were not read. */
  readonly older: number;
}

export const readDecisions = (last: number): Effect.Effect<Recorded, StoreError, Store> =>
  Effect.gen(function* () {
    const store = yield* Store;
    const names = (yield* store.list(FOLDER)).filter((entry) => !entry.isFolder).map((entry) => entry.name);
    const texts = yield* Effect.forEach(names.slice(-last), (name) => store.get(`${FOLDER}/${name}`));
    const decisions = texts.flatMap((text = "") => decodedJsonOf(Decision, text) ?? []);
    return { decisions, skipped: texts.length - decisions.length, older: names.length - texts.length };
  });
