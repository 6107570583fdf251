import * as Effect from "effect/Effect";
import type { FeatureOf } from "../feature.ts";

export const compressFeature: FeatureOf = () => ({
  name: "compress",
  hooks: {},
  status: Effect.succeed(["not built yet"]),
});
