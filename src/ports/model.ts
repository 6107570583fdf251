import * as Context from "effect/Context";
import * as Data from "effect/Data";
import type * as Effect from "effect/Effect";
import type { SideCallPurpose } from "../core/domain/ledger-entry.ts";
import type { Usage } from "../core/domain/usage.ts";

export interface ModelRequest {
  readonly purpose: SideCallPurpose;
  /** An id or an alias. Absent, the backend's own small model answers. */
  readonly model?: string | undefined;
  /** The stable prefix. It carries a cache mark where the backend has them. */
  readonly system: string;
  readonly prompt: string;
  readonly maxTokens: number;
  readonly timeoutMs: number;
  readonly effort?: "low" | "medium" | "high" | undefined;
  /** A flat JSON Schema for the reply. A backend may ignore it, so the caller still decodes. */
  readonly schema?: Readonly<Record<string, unknown>> | undefined;
}

export interface ModelReply {
  readonly text: string;
  readonly model: string;
  readonly usage: Usage | undefined;
}

export class ModelError extends Data.TaggedError("ModelError")<{
  readonly reason: "auth" | "rate-limit" | "overloaded" | "timeout" | "empty" | "cut-off" | "refused" | "provider";
  readonly message: string;
  readonly model: string;
  /** Empty, cut-off and refused replies are billed. */
  readonly usage?: Usage | undefined;
  /** What a cut-off reply held. */
  readonly partialText?: string | undefined;
}> {}

/** One side call to a model: no tools and no history. */
export class Model extends Context.Tag("trimtab/Model")<
  Model,
  { readonly complete: (request: ModelRequest) => Effect.Effect<ModelReply, ModelError> }
>() {}
