import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import type { Ledger } from "../../ports/ledger.ts";
import type { Store } from "../../ports/store.ts";
import { failOpen } from "../domain/fail-open.ts";

/** Writes each entry to a file of its own, so that no two processes ever share one. */
export const recorderOf = (store: Store["Type"], project: Effect.Effect<string, unknown>): Ledger["Type"] => ({
  record: (entry) =>
    Effect.gen(function* () {
      const record = { version: 1, at: yield* Clock.currentTimeMillis, project: yield* project, ...entry };
      yield* store.put(`ledger/${crypto.randomUUID()}.jsonl`, `${JSON.stringify(record)}\n`);
    }).pipe(failOpen("the ledger lost a record", Effect.void)),
});
