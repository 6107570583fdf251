import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { recorderOf } from "../core/ledger/recorder.ts";
import { Ledger } from "../ports/ledger.ts";
import { Store } from "../ports/store.ts";

export const ledgerLayer: Layer.Layer<Ledger, never, Store> = Layer.effect(
  Ledger,
  Effect.map(Store, (store) => recorderOf(store, Effect.succeed(process.cwd()))),
);
