import * as Effect from "effect/Effect";
import type { FeatureOf } from "../feature.ts";

export const goalFeature: FeatureOf = () => ({ name: "goal", hooks: {}, status: Effect.succeed(["not built yet"]) });
