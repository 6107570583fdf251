import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import * as Data from "effect/Data";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { lock } from "proper-lockfile";

// Where its own listener is the only one left, the library ends the process on a signal, before the finalizers have
// ended our children. The runtime takes its listener off at the first signal, so one more has to stay.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});

export class LockError extends Data.TaggedError("LockError")<{
  readonly reason: "held" | "unwritable";
  readonly message: string;
}> {}

/** A holder renews its lock four times in this span, so one that was killed gives it up after this long. */
const STALE_MS = 10_000;

/** Takes the lock of a file, which need not exist, until the scope closes. It does not wait for another holder. */
export const lockFile = (path: string): Effect.Effect<void, LockError, Scope.Scope> =>
  Effect.gen(function* () {
    let isLost = false;
    const onCompromised = (): void => {
      isLost = true;
    };
    const taking = Effect.tryPromise({
      try: async () => {
        await mkdir(dirname(path), { recursive: true, mode: 0o700 });
        return lock(path, { realpath: false, stale: STALE_MS, update: STALE_MS / 4, onCompromised });
      },
      catch: (error) => {
        const { code, message } = error as NodeJS.ErrnoException;
        return new LockError({ reason: code === "ELOCKED" ? "held" : "unwritable", message });
      },
    });
    yield* Effect.acquireRelease(taking, (release) =>
      isLost
        ? Effect.logWarning(`the lock on ${path} was lost while this process stood still`)
        : Effect.ignore(Effect.tryPromise(release)),
    );
  });
