import type { ModelApiError, ModelCompleteResult } from "claude-code";
import * as Effect from "effect/Effect";
import { type Model, ModelError, type ModelReply, type ModelRequest } from "../../../ports/model.ts";
import { usageOfAnthropic } from "../../wire/anthropic-usage.ts";
import type { HostCalls } from "../host.ts";

const DEFAULT_MODEL = "haiku";

const REASONS: Partial<Record<ModelApiError, ModelError["reason"]>> = {
  authentication_failed: "auth",
  oauth_org_not_allowed: "auth",
  account_on_hold: "auth",
  verification_required: "auth",
  billing_error: "auth",
  cloud_credential_error: "auth",
  rate_limit: "rate-limit",
  overloaded: "overloaded",
};

/** What the host adds to `maxTokens` for a model that cannot have thinking off. */
const THINKING_TOKENS = 2_048;

/** The host gives no stop reason, but a reply that was cut has used exactly the allowance that was sent. */
const isCutOff = (output: number, maxTokens: number): boolean =>
  output === maxTokens || output >= maxTokens + THINKING_TOKENS;

const replyOf = (result: ModelCompleteResult, request: ModelRequest): Effect.Effect<ModelReply, ModelError> => {
  const model = result.model ?? request.model ?? DEFAULT_MODEL;
  const usage = usageOfAnthropic(result.usage);
  if (!result.isAnswered && result.reason === "aborted") {
    const message = `${model} was stopped, or did not answer within ${request.timeoutMs / 1000} s`;
    return new ModelError({ reason: "timeout", message, model });
  }
  if (!result.isAnswered && result.reason === "api-error") {
    const reason = result.status === 529 ? "overloaded" : (REASONS[result.error] ?? "provider");
    const message =
      result.status === null
        ? `no response came from ${model}`
        : `${model} answered HTTP ${result.status}, ${result.error.replaceAll("_", " ")}`;
    return new ModelError({ reason, message, model, usage });
  }
  const text = result.isAnswered ? result.text : "";
  if (isCutOff(usage.output, request.maxTokens)) {
    const message = `${model} reached its limit of ${usage.output} output tokens`;
    return new ModelError({ reason: "cut-off", message, model, usage, partialText: text });
  }
  return text.trim() === ""
    ? new ModelError({ reason: "empty", message: `${model} replied with no text`, model, usage })
    : Effect.succeed({ text, model, usage });
};

export const modelOf = (host: HostCalls): Model["Type"] => ({
  complete: (request) => {
    const { model = DEFAULT_MODEL, system, prompt, maxTokens, timeoutMs, effort, schema } = request;
    const asked = {
      model,
      system: [{ text: system, cache: true as const }],
      prompt,
      maxTokens,
      timeoutMs,
      effort,
      schema,
    };
    // The host would wait for a call that was only left behind.
    return Effect.tryPromise({
      try: async (signal) => host.model.complete(asked, { signal }),
      catch: (error) => error as Error,
    }).pipe(
      Effect.mapError(({ message }) => new ModelError({ reason: "provider", message, model })),
      Effect.flatMap((result) => replyOf(result, request)),
    );
  },
});
