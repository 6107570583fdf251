import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import type * as Scope from "effect/Scope";
import { type LockError, lockFile } from "../../adapters/node/lock.ts";
import { durationOf } from "../../core/goal/wording.ts";
import { Store } from "../../ports/store.ts";
import { Failure } from "../failure.ts";
import { note } from "../output.ts";

const isHeld = ({ reason }: LockError): boolean => reason === "held";

/**
 * Makes this run the chain's one writer, after any run that is ahead of it. Where no lock can be written no chain can be
 * either, so the run goes on, and says so when it cannot save.
 */
export const lockChain = (key: string, patienceMs: number): Effect.Effect<void, Failure, Store | Scope.Scope> =>
  Effect.gen(function* () {
    const locking = lockFile(yield* (yield* Store).pathOf(key));
    const schedule = Schedule.upTo(Schedule.spaced("250 millis"), patienceMs);
    yield* Effect.catchIf(locking, isHeld, () =>
      note("trimtab: waiting for another run on this chain (--chain NAME runs beside it)").pipe(
        Effect.zipRight(Effect.retry(locking, { while: isHeld, schedule })),
      ),
    );
  }).pipe(
    Effect.catchAll((error) =>
      error._tag === "LockError" && isHeld(error)
        ? new Failure({
            outcome: "agent-failed",
            message: `another run has held this chain for ${durationOf(patienceMs)}`,
          })
        : Effect.void,
    ),
  );
