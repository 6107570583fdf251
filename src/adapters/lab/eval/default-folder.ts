import { rm } from "node:fs/promises";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { failOpen } from "../../../core/domain/fail-open.ts";
import { hashOf } from "../../../core/domain/hash.ts";
import { STATE } from "../../../core/domain/state-folder.ts";
import { Store, type StoreError } from "../../../ports/store.ts";

const SCRIPTED = `${STATE.evals}/scripted`;
const PAID = `${STATE.evals}/paid`;
/** Scripted results cost nothing to make again. Paid ones are never removed. */
const SCRIPTED_KEPT_MS = 7 * 24 * 3_600_000;

const sweep = Effect.gen(function* () {
  const [store, now] = [yield* Store, yield* Clock.currentTimeMillis];
  for (const { name, modifiedMs } of yield* store.list(SCRIPTED)) {
    const path = yield* store.pathOf(`${SCRIPTED}/${name}`);
    if (now - modifiedMs > SCRIPTED_KEPT_MS) yield* Effect.tryPromise(() => rm(path, { recursive: true, force: true }));
  }
}).pipe(failOpen("old scripted results were not removed", Effect.void));

/** A folder for results in the state folder. The same `identity` gives the same one, which is how a command resumes. */
export const defaultFolderOf = (
  label: string,
  identity: ReadonlyArray<string>,
  isScripted: boolean,
): Effect.Effect<string, StoreError, Store> =>
  Effect.flatMap(Effect.zipRight(sweep, Store), (store) =>
    store.pathOf(`${isScripted ? SCRIPTED : PAID}/${label}-${hashOf(identity.join("\n")).slice(-8)}`),
  );
