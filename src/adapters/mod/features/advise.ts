import * as Effect from "effect/Effect";
import type { FeatureOf } from "../feature.ts";

export const adviseFeature: FeatureOf = () => ({
  name: "advise",
  hooks: {},
  status: Effect.succeed(["not built yet"]),
});
