import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { failOpen } from "../../core/domain/fail-open.ts";
import { makeRecorder } from "../../core/ledger/recorder.ts";
import { Ledger } from "../../ports/ledger.ts";
import type { Shell } from "../../ports/shell.ts";
import { Store } from "../../ports/store.ts";
import { loadSettingsQuietly } from "./configuration.ts";
import { projectFolder } from "./project.ts";

/** The settings and the project are looked up at the first record, so a command that makes none pays nothing. */
export const ledgerLayer: Layer.Layer<Ledger, never, Shell | Store> = Layer.effect(
  Ledger,
  Effect.gen(function* () {
    const store = yield* Store;
    const services = yield* Effect.context<Shell | Store>();
    const recorder = makeRecorder();
    const setup = yield* Effect.cached(Effect.provide(Effect.all([loadSettingsQuietly, projectFolder]), services));
    return {
      // What was spent before a Ctrl-C is still on the bill.
      record: (entry) =>
        setup.pipe(
          Effect.flatMap(([{ ledger }, project]) => (ledger ? recorder.record(store, project, entry) : Effect.void)),
          failOpen("the ledger is not written", Effect.void),
          Effect.uninterruptible,
        ),
    };
  }),
);
