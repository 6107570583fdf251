import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { isatty } from "node:tty";
import * as Effect from "effect/Effect";
import { stop } from "./stop.ts";

// One real pipe takes both streams, so their order holds and /dev/stderr opens. Descriptor 3 gets the command's process
// id, then its status. The wrapper outlives a signal, so that what the command prints as it tidies up arrives.
const SCRIPT = `trap : INT TERM
{ trap : INT TERM; /bin/sh -c 'echo $$ >&3; exec "$@" 3>&-' "$0" "$@"; echo $? >&3; } 2>&1 |
{ trap '' INT TERM; exec cat 3>&-; }`;

/** A background process can hold the pipe open for ever, so it is read only this long after the command's end. */
const DRAIN_MS = 2_000;

/** What a shell reports for a command that SIGKILL ended, which is all that can end the wrapper without a word. */
const KILLED = 137;

const start = async (argv: ReadonlyArray<string>, onBytes: (bytes: Buffer) => void) => {
  // A group of its own lets one signal reach all that the command starts, but would cut it off from a terminal.
  const isOnTerminal = [0, 1, 2].some((descriptor) => isatty(descriptor));
  const child = spawn("/bin/sh", ["-c", SCRIPT, "trimtab", ...argv], {
    stdio: ["inherit", "pipe", "inherit", "pipe"],
    detached: !isOnTerminal,
  });
  await once(child, "spawn");
  const drained = once((child.stdio[1] as Readable).on("data", onBytes), "close");
  const reports = createInterface(child.stdio[3] as Readable)[Symbol.asyncIterator]();
  const pid = Number((await reports.next()).value);
  const ended = reports.next().then(async ({ value = KILLED }) => {
    await Promise.race([drained, setTimeout(DRAIN_MS)]);
    return Number(value);
  });

  let asking: NodeJS.Signals | null = "SIGTERM";
  process.prependOnceListener("SIGINT", () => {
    // A terminal sends Ctrl-C to the command too, and a second one would cut its tidying short.
    asking = isOnTerminal ? null : "SIGINT";
  });
  return {
    code: Effect.promise(() => ended),
    onInterrupt: () => stop(isOnTerminal ? pid : -(child.pid as number), ended, asking),
  };
};

/**
 * Runs a program as a shell would, with our input and with no time limit, and gives its exit code. Its output goes to
 * `onBytes` undecoded. An interruption ends it.
 */
export const runMerged = (
  argv: ReadonlyArray<string>,
  onBytes: (bytes: Buffer) => void,
): Effect.Effect<number, Error> =>
  Effect.uninterruptibleMask((restore) =>
    Effect.tryPromise({
      try: () => start(argv, onBytes),
      catch: (error) => new Error(`cannot run ${argv[0]}: ${(error as Error).message}`),
    }).pipe(Effect.flatMap(({ code, onInterrupt }) => Effect.onInterrupt(restore(code), onInterrupt))),
  );
