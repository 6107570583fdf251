import * as Effect from "effect/Effect";
import type { Originals } from "../../ports/originals.ts";
import { Store, type StoreError } from "../../ports/store.ts";
import { STATE } from "../domain/state-folder.ts";

const FOLDER = STATE.outputs;

/** Weeks of ordinary work. The count keeps a sweep, which lists every file, quick. */
const MAX_TOTAL_BYTES = 100 * 1024 * 1024;
const MAX_FILES = 500;

/** The oldest files, which have to go for the rest to fit. */
export const overBudget = <F extends { readonly bytes: number; readonly modifiedMs: number }>(
  files: readonly F[],
): F[] => {
  let total = 0;
  return files
    .toSorted((a, b) => b.modifiedMs - a.modifiedMs)
    .filter(({ bytes }, index) => {
      total += bytes;
      return index > 0 && (total > MAX_TOTAL_BYTES || index >= MAX_FILES);
    });
};

/** Keeps a whole output in the state folder, and makes room for it. */
export const saveOutput = (name: string, output: string): Effect.Effect<void, StoreError, Store> =>
  Effect.gen(function* () {
    const store = yield* Store;
    yield* store.put(`${FOLDER}/${name}`, output);
    for (const old of overBudget((yield* store.list(FOLDER)).filter((file) => file.name.startsWith("trimtab-"))))
      yield* store.remove(`${FOLDER}/${old.name}`);
  });

export const originalsInStateFolder = (store: Store["Type"]): Originals["Type"] => ({
  pathOf: (name) => store.pathOf(`${FOLDER}/${name}`),
  save: (name, text) => Effect.provideService(saveOutput(name, text), Store, store),
});
