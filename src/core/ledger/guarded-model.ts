import * as Effect from "effect/Effect";
import type { Ledger } from "../../ports/ledger.ts";
import type { Model, ModelError } from "../../ports/model.ts";
import { redact } from "../readers/secrets/redact.ts";

/** Wraps a backend so that no feature can forget the two duties of a side call: redact what goes out, and count it. */
export const guardedModelOf = (backend: Model["Type"], ledger: Ledger["Type"]): Model["Type"] => ({
  complete: (request) => {
    const meter = ({ model, usage }: Pick<ModelError, "model" | "usage">, outcome: string): Effect.Effect<void> =>
      ledger.record({ kind: "side-call", purpose: request.purpose, model, usage, outcome });
    return backend.complete({ ...request, prompt: redact(request.prompt) }).pipe(
      Effect.tapBoth({
        onSuccess: (reply) => meter(reply, "answered"),
        onFailure: (error) => meter(error, error.reason),
      }),
      // The provider may bill what it had begun.
      Effect.onInterrupt(() => meter({ model: request.model ?? "unknown" }, "interrupted")),
    );
  },
});
