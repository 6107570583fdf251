import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";

/** The user's own hooks on a shell's results, for output that reaches a model without having been such a result. */
export class Screen extends Context.Tag("trimtab/Screen")<
  Screen,
  {
    /** The output as those hooks let it through. `undefined` when one of them cannot be asked: then it is not sent. */
    readonly pass: (output: string, command: string) => Effect.Effect<string | undefined>;
  }
>() {}
