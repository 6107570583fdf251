import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";

/** The one line that names a cause, for a person. */
export const reasonOf = (cause: Cause.Cause<unknown>): string => {
  const error = Cause.squash(cause);
  return error instanceof Error ? error.message : String(error);
};

/** An optimisation fails open: on any error or throw, log why and go on with `fallback`. Interruption passes. */
export const failOpen =
  <B, E2, R2>(what: string, fallback: Effect.Effect<B, E2, R2>) =>
  <A, E, R>(work: Effect.Effect<A, E, R>): Effect.Effect<A | B, E2, R | R2> =>
    Effect.catchAllCause(work, (cause) =>
      Cause.isInterruptedOnly(cause)
        ? Effect.interrupt
        : Effect.zipRight(Effect.logWarning(`${what}: ${reasonOf(cause)}`), fallback),
    );
