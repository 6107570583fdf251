import * as Effect from "effect/Effect";
import { Store } from "../../ports/store.ts";
import { failOpen } from "../domain/fail-open.ts";

/** Keeps a folder of the store bounded: all but the `kept` files that were written last are removed. */
export const sweep = (folder: string, kept: number): Effect.Effect<void, never, Store> =>
  Effect.gen(function* () {
    const store = yield* Store;
    const files = (yield* store.list(folder)).filter(({ isFolder }) => !isFolder);
    for (const { name } of files.sort((a, b) => b.modifiedMs - a.modifiedMs).slice(kept)) {
      yield* store.remove(`${folder}/${name}`);
    }
  }).pipe(failOpen(`${folder} was not swept`, Effect.void));
