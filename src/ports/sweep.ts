import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { failOpen } from "../core/domain/fail-open.ts";
import { Store } from "./store.ts";

interface Bounds {
  /** How many of the files that were written last may stay. */
  readonly kept?: number;
  readonly maxAgeMs?: number;
}

/** Keeps a folder of the store bounded, by removing its oldest files. */
export const sweep = (folder: string, bounds: Bounds): Effect.Effect<void, never, Store> =>
  Effect.gen(function* () {
    const { kept = Number.POSITIVE_INFINITY, maxAgeMs = Number.POSITIVE_INFINITY } = bounds;
    const [store, now] = [yield* Store, yield* Clock.currentTimeMillis];
    const files = (yield* store.list(folder)).filter(({ isFolder }) => !isFolder);
    for (const [rank, { name, modifiedMs }] of files.sort((a, b) => b.modifiedMs - a.modifiedMs).entries()) {
      if (rank >= kept || now - modifiedMs > maxAgeMs) yield* store.remove(`${folder}/${name}`);
    }
  }).pipe(failOpen(`${folder} was not swept`, Effect.void));
