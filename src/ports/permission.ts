import * as Context from "effect/Context";
import * as Data from "effect/Data";
import type * as Effect from "effect/Effect";

export type Action =
  | { readonly kind: "run"; readonly command: string }
  | { readonly kind: "read"; readonly path: string };

export interface Verdict {
  readonly decision: "allow" | "ask" | "deny";
  readonly reason?: string | undefined;
}

export class PermissionError extends Data.TaggedError("PermissionError")<{ readonly message: string }> {}

/** What the user's own rules say of an action. Asking runs nothing. */
export class Permission extends Context.Tag("trimtab/Permission")<
  Permission,
  { readonly verdict: (action: Action) => Effect.Effect<Verdict, PermissionError> }
>() {}
