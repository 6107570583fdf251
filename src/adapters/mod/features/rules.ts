import * as Effect from "effect/Effect";
import type { FeatureOf } from "../feature.ts";

export const rulesFeature: FeatureOf = () => ({ name: "rules", hooks: {}, status: Effect.succeed(["not built yet"]) });
