import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";

/** A closed set, because the plugin runtime reads only variables that its source names. */
export type EnvName =
  | "HOME"
  | "XDG_STATE_HOME"
  | "TRIMTAB_HOME"
  | "TRIMTAB_OFF"
  | "TRIMTAB_AUTONOMOUS"
  | "DISABLE_COMPACT";

export class Env extends Context.Tag("trimtab/Env")<
  Env,
  { readonly read: (name: EnvName) => Effect.Effect<string | undefined> }
>() {}
