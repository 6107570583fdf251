import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import * as Effect from "effect/Effect";

// One real pipe takes both streams, so their order holds and /dev/stderr opens. The status comes back on descriptor 3.
const SCRIPT = '{ (exec "$@" 3>&-); echo $? >&3; } 2>&1 | cat 3>&-';

/** A background process can hold the pipe open for ever, so it is read only this long after the command's end. */
const DRAIN_MS = 2_000;

/** What a shell reports for a command that SIGKILL ended, which is all that can end the wrapper without a word. */
const KILLED = 137;

/**
 * Runs a program as a shell would, with our input and with no time limit, and gives its exit code. Its output goes to
 * `onBytes` undecoded. An interruption ends its whole process group.
 */
export const runMerged = (
  argv: ReadonlyArray<string>,
  onBytes: (bytes: Buffer) => void,
): Effect.Effect<number, Error> =>
  Effect.tryPromise({
    try: async (signal) => {
      const child = spawn("/bin/sh", ["-c", SCRIPT, "trimtab", ...argv], {
        stdio: ["inherit", "pipe", "inherit", "pipe"],
        detached: true,
      });
      await once(child, "spawn");
      const stop = (): boolean => process.kill(-(child.pid as number), "SIGTERM");
      signal.addEventListener("abort", stop);
      child.once("exit", () => signal.removeEventListener("abort", stop));
      const [output, status] = [child.stdio[1], child.stdio[3]] as [Readable, Readable];
      const drained = once(output.on("data", onBytes), "close");
      const [code] = await Promise.race([once(status, "data"), once(status, "close").then(() => [KILLED])]);
      await Promise.race([drained, setTimeout(DRAIN_MS)]);
      return Number(String(code));
    },
    catch: (error) => new Error(`cannot run ${argv[0]}: ${(error as Error).message}`),
  });
