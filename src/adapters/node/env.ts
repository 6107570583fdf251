import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { Env } from "../../ports/env.ts";

export const layer: Layer.Layer<Env> = Layer.succeed(Env, { read: (name) => Effect.sync(() => process.env[name]) });
