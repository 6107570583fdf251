import { setTimeout } from "node:timers/promises";
import * as Effect from "effect/Effect";

/** How long a process may tidy up before SIGKILL. */
const GRACE_MS = 2_000;

/** Asks a process to end, or a group where `pid` is negative, and kills what is left. `null` asks nothing. */
export const stop = (
  pid: number,
  ended: Promise<unknown>,
  asking: NodeJS.Signals | null = "SIGTERM",
): Effect.Effect<void> =>
  Effect.gen(function* () {
    const send = (signal: NodeJS.Signals) => Effect.ignore(Effect.try(() => process.kill(pid, signal)));
    if (asking !== null) yield* send(asking);
    // No Effect timeout: it forks, and inside a race a second interruption would end the fork and skip the SIGKILL.
    const isLate = yield* Effect.promise(() =>
      Promise.race([ended.then(() => false), setTimeout(GRACE_MS, true, { ref: false })]),
    );
    // A group can outlive its leader.
    if (isLate || pid < 0) yield* send("SIGKILL");
  }).pipe(Effect.uninterruptible);
