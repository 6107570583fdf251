import * as Effect from "effect/Effect";
import { ModelError, type ModelReply } from "../../ports/model.ts";

/** How a billed reply ended, in words that every backend shares. */
export type Stop = "complete" | "cut-off" | "refused";

/** A reply, or the error for one that is cut off, refused or empty. Those are billed, so each keeps its usage. */
export function outcomeOf(reply: ModelReply, stop: Stop): Effect.Effect<ModelReply, ModelError> {
  const { text, model, usage } = reply;
  if (stop === "cut-off") {
    return new ModelError({
      reason: stop,
      message: `${model}'s reply was cut off at its token limit`,
      model,
      usage,
      partialText: text,
    });
  }
  if (stop === "refused") return new ModelError({ reason: stop, message: `${model} refused to answer`, model, usage });
  return text.trim() === ""
    ? new ModelError({ reason: "empty", message: `${model}'s reply was empty`, model, usage })
    : Effect.succeed(reply);
}

export const timeoutOf = (model: string, timeoutMs: number): ModelError =>
  new ModelError({ reason: "timeout", message: `${model} did not answer within ${timeoutMs / 1000} s`, model });

/** One deadline for a call, however many attempts it takes. */
export const withinDeadline =
  (model: string, timeoutMs: number) =>
  <A, R>(call: Effect.Effect<A, ModelError, R>): Effect.Effect<A, ModelError, R> =>
    Effect.timeoutFail(call, { duration: timeoutMs, onTimeout: () => timeoutOf(model, timeoutMs) });
