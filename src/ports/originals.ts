import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { StoreError } from "./store.ts";

/** Where a host keeps the whole text of what was cut, so that its agent can read it. `name` is a file's name. */
export class Originals extends Context.Tag("trimtab/Originals")<
  Originals,
  {
    /** The absolute path that `save` would write. */
    readonly pathOf: (name: string) => Effect.Effect<string, StoreError>;
    readonly save: (name: string, text: string) => Effect.Effect<void, StoreError>;
  }
>() {}
