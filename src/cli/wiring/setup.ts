import * as Effect from "effect/Effect";
import * as NodeUserFiles from "../../adapters/node/user-files.ts";
import type { InstallEffect } from "../../core/install/step.ts";
import type { Shell } from "../../ports/shell.ts";
import type { Store } from "../../ports/store.ts";
import { Failure } from "../failure.ts";

/** Runs a part of an install on this machine's files. */
export const onThisMachine = <A>(work: InstallEffect<A>): Effect.Effect<A, Failure, Shell | Store> =>
  work.pipe(
    Effect.provide(NodeUserFiles.layer),
    Effect.mapError((error) => {
      const outcome = error._tag !== "InstallError" ? "failed" : error.reason === "host" ? "agent-failed" : "bad-input";
      return new Failure({ outcome, message: error.message });
    }),
  );
