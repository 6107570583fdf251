import * as Effect from "effect/Effect";
import { type Shell, ShellError, type ShellResult } from "../../../ports/shell.ts";
import { attempt, type HostCalls } from "../host.ts";

export const shellOf = (host: HostCalls): Shell["Type"] => ({
  run: ({ argv, ...init }) =>
    attempt(() => host.process.run(argv, init)).pipe(
      Effect.map(
        ({ exitCode, stdout, stderr }): ShellResult => ({ end: { kind: "exited", code: exitCode }, stdout, stderr }),
      ),
      Effect.mapError(({ message }) => new ShellError({ reason: "not-started", message })),
    ),
});
