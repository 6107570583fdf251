import * as Effect from "effect/Effect";
import type { Env } from "../../../ports/env.ts";
import type { HostCalls } from "../host.ts";

export const envOf = (host: HostCalls): Env["Type"] => ({ read: (name) => Effect.promise(host.readEnv[name]) });
