import * as Effect from "effect/Effect";
import type { FeatureOf } from "../feature.ts";

export const ledgerFeature: FeatureOf = () => ({
  name: "ledger",
  hooks: {},
  status: Effect.succeed(["not built yet"]),
});
