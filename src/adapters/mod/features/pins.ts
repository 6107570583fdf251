import * as Effect from "effect/Effect";
import type { FeatureOf } from "../feature.ts";

export const pinsFeature: FeatureOf = () => ({ name: "pins", hooks: {}, status: Effect.succeed(["not built yet"]) });
