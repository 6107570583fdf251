import * as Effect from "effect/Effect";
import type { FeatureOf } from "../feature.ts";

export const handoffFeature: FeatureOf = () => ({
  name: "handoff",
  hooks: {},
  status: Effect.succeed(["not built yet"]),
});
