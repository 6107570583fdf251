import * as Effect from "effect/Effect";
import type { FeatureOf } from "../feature.ts";

export const briefFeature: FeatureOf = () => ({ name: "brief", hooks: {}, status: Effect.succeed(["not built yet"]) });
