import * as Effect from "effect/Effect";
import * as NodeUserFiles from "../../adapters/node/user-files.ts";
import type { InstallEffect } from "../../core/install/step.ts";
import type { Shell } from "../../ports/shell.ts";
import type { Store } from "../../ports/store.ts";
import { Failure } from "../failure.ts";

const outcomeOf = (error: Effect.Effect.Error<InstallEffect<void>>): Failure["outcome"] => {
  if (error._tag === "InstallError") return error.reason === "host" ? "agent-failed" : "bad-input";
  return error._tag === "UserFilesError" && error.reason === "not-utf8" ? "bad-input" : "failed";
};

/** Runs a part of an install on this machine's files. */
export const onThisMachine = <A>(work: InstallEffect<A>): Effect.Effect<A, Failure, Shell | Store> =>
  work.pipe(
    Effect.provide(NodeUserFiles.layer),
    Effect.mapError((error) => new Failure({ outcome: outcomeOf(error), message: error.message })),
  );
