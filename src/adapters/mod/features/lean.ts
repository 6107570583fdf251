import * as Effect from "effect/Effect";
import type { FeatureOf } from "../feature.ts";

export const leanFeature: FeatureOf = () => ({ name: "lean", hooks: {}, status: Effect.succeed(["not built yet"]) });
