import * as NodeRuntime from "@effect/platform-node/NodeRuntime";
import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import { reasonOf } from "../core/domain/fail-open.ts";
import { EXIT_CODES, Failure } from "./failure.ts";
import { jsonOf, note, print } from "./output.ts";
import { hasFlag } from "./parsing/arguments.ts";
import { loadCommand } from "./parsing/catalogue.ts";
import { invoke, invokeTopLevel } from "./parsing/invoke.ts";
import { cliLayer } from "./wiring/layers.ts";

const [word, ...args] = process.argv.slice(2);

const failureOf = (cause: Cause.Cause<unknown>): Failure => {
  if (Cause.isInterruptedOnly(cause)) return new Failure({ outcome: "interrupted", message: "interrupted" });
  const error = Cause.squash(cause);
  return error instanceof Failure ? error : new Failure({ outcome: "failed", message: reasonOf(cause) });
};

const report = ({ outcome, message, isStdoutLeftEmpty }: Failure): Effect.Effect<void> =>
  Effect.gen(function* () {
    process.exitCode = EXIT_CODES[outcome];
    yield* note(`trimtab: ${message}`);
    if (hasFlag(args, "--json")) yield* (isStdoutLeftEmpty ? note : print)(jsonOf(outcome, { error: message }));
  });

let lostOutput: Error | undefined;
process.stderr.on("error", () => {});
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader that has seen enough, such as `head`, closes the pipe. That is no fault.
  if (error.code !== "EPIPE") lostOutput ??= error;
});

/** Waits a tick, since a stream tells of a failed write only after the write's own callback. */
const exit = (): void =>
  void setImmediate(() => {
    if (lostOutput) process.stderr.write(`trimtab: cannot write to standard output: ${lostOutput.message}\n`);
    process.exit(process.exitCode || (lostOutput ? EXIT_CODES.failed : EXIT_CODES.done));
  });

// Children have process groups of their own, so a closed terminal has to end them as Ctrl-C does.
process.once("SIGHUP", () => process.kill(process.pid, "SIGTERM"));

// Loaded before `runMain`: a library that hooks signals after it would skip our finalizers on Ctrl-C.
const command = await loadCommand(word ?? "");

NodeRuntime.runMain(
  (command ? invoke(command, args) : invokeTopLevel(word, args)).pipe(
    Effect.provide(cliLayer),
    Effect.onError((cause) => report(failureOf(cause))),
  ),
  // The stock teardown exits 0 on Ctrl-C, which would make an interrupted check look like a pass.
  { disableErrorReporting: true, disablePrettyLogger: true, teardown: exit },
);
