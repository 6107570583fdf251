import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";

/** A temporary folder that only this user can enter, removed when the scope closes. */
export const makePrivateFolder: Effect.Effect<string, string, Scope.Scope> = Effect.acquireRelease(
  Effect.tryPromise({
    try: () => mkdtemp(join(tmpdir(), "trimtab-")),
    catch: (error) => `cannot write in ${tmpdir()}: ${(error as Error).message}`,
  }),
  (folder) => Effect.ignore(Effect.tryPromise(() => rm(folder, { recursive: true, force: true }))),
);
