import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Ref from "effect/Ref";
import type { AgentError, Turn } from "../../ports/agent.ts";
import { durationOf } from "../goal/wording.ts";
import afterLimit from "./after-limit.md";
import type { Saying } from "./outgoing.ts";
import { type Running, type TurnPorts, takeTurn } from "./turn.ts";

/** Where no time is given, these waits outlast a five-hour window. A spent quota never lifts, so they have an end. */
const WAIT = { firstMs: 5000, longestMs: 600_000, tries: 40 };
/** The provider's clock is not ours. */
const MARGIN_MS = 2000;

const liftsAtMs = ({ resetsAtMs = 0 }: AgentError, nowMs: number, tries: number): number =>
  resetsAtMs > nowMs ? resetsAtMs + MARGIN_MS : nowMs + Math.min(WAIT.longestMs, WAIT.firstMs * 2 ** tries);

/** In short steps, because a timer stands still while the machine sleeps. */
const sleepUntil = (atMs: number): Effect.Effect<void> =>
  Effect.flatMap(Clock.currentTimeMillis, (nowMs) =>
    nowMs >= atMs ? Effect.void : Effect.zipRight(Effect.sleep(Math.min(atMs - nowMs, 60_000)), sleepUntil(atMs)),
  );

/** A turn that ends by `deadlineMs`, and that sleeps out usage limits if the run asked for that. */
export const takePatientTurn = (
  running: Running,
  first: Saying,
  deadlineMs: number = Number.POSITIVE_INFINITY,
): Effect.Effect<Turn, AgentError, TurnPorts> =>
  Effect.gen(function* () {
    const { request, tally, note } = running;
    let saying = first;
    for (let tries = 0; ; tries++) {
      const { chain } = yield* tally;
      const timeoutMs = Math.max(1, Math.min(request.timeoutMs, deadlineMs - (yield* Clock.currentTimeMillis)));
      const ended = yield* Effect.either(takeTurn(running, saying, timeoutMs));
      if (Either.isRight(ended)) return ended.right;
      const error = ended.left;
      if (error.reason !== "rate-limit" || !request.waitsForLimit || tries === WAIT.tries) return yield* error;

      const nowMs = yield* Clock.currentTimeMillis;
      const atMs = liftsAtMs(error, nowMs, tries);
      if (atMs >= deadlineMs) return yield* Effect.zipRight(note("the limit outlasts --max-time"), error);
      yield* note(`${error.message}\nwaiting ${durationOf(atMs - nowMs)}, then going on`);
      yield* sleepUntil(atMs);
      if (error.partial.messages.length === 0) yield* Ref.update(tally, (it) => ({ ...it, chain }));
      else {
        const premise = [first.premise, first.text].filter(Boolean).join("\n\n");
        saying = { text: afterLimit.trim(), premise, isContinuation: true };
      }
    }
  });
