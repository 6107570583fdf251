import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { schemaOf } from "../../core/domain/schema-of.ts";
import type { Model, ModelRequest } from "../../ports/model.ts";
import { AnthropicUsage, usageOfAnthropic } from "../wire/anthropic-usage.ts";
import { bodyOf, type Endpoint, type Post, postJson } from "../wire/model-http.ts";
import { outcomeOf, type Stop } from "../wire/model-outcome.ts";

const Message = Schema.Struct({
  model: Schema.optional(Schema.String),
  content: Schema.Array(Schema.Struct({ type: Schema.String, text: Schema.optional(Schema.String) })),
  stop_reason: Schema.optional(Schema.NullOr(Schema.String)),
  usage: Schema.optional(Schema.NullOr(schemaOf(AnthropicUsage))),
});

/** Claude Code's aliases, which settings such as `advisorModel` use and the API does not know. */
const ALIASES: ReadonlyMap<string, string> = new Map([
  ["haiku", "claude-haiku-4-5"],
  ["sonnet", "claude-sonnet-5-6"],
  ["opus", "claude-opus-5-6"],
]);

function postOf(endpoint: Endpoint, request: ModelRequest): Post {
  const named = request.model ?? endpoint.model;
  const model = ALIASES.get(named) ?? named;
  // Haiku 4.5 answers an effort with an error.
  const effort = model.includes("haiku-4-5") ? undefined : request.effort;
  const format = request.schema && { type: "json_schema", schema: request.schema };
  const body = {
    model,
    max_tokens: request.maxTokens,
    system: [{ type: "text", text: request.system, cache_control: { type: "ephemeral" } }],
    messages: [{ role: "user", content: request.prompt }],
    output_config: effort || format ? { effort, format } : undefined,
  };
  const headers = { "anthropic-version": "2023-06-01", ...(endpoint.key && { "x-api-key": endpoint.key }) };
  const path = /\/v1\/?$/.test(endpoint.baseUrl) ? "/messages" : "/v1/messages";
  return { endpoint, path, headers, body, timeoutMs: request.timeoutMs };
}

function stopOf(stopReason: string | null | undefined): Stop {
  if (stopReason === "max_tokens" || stopReason === "model_context_window_exceeded") return "cut-off";
  return stopReason === "refusal" || stopReason === "schema_enforcement_failed" ? "refused" : "complete";
}

/** Anthropic's Messages API. */
export const make = (endpoint: Endpoint): Model["Type"] => ({
  complete: (request) =>
    Effect.gen(function* () {
      const post = postOf(endpoint, request);
      const {
        model = post.body.model,
        content,
        stop_reason,
        usage,
      } = yield* bodyOf(post, yield* postJson(post), Message);
      const text = content.flatMap((block) => (block.type === "text" ? (block.text ?? []) : [])).join("");
      return yield* outcomeOf({ text, model, usage: usage ? usageOfAnthropic(usage) : undefined }, stopOf(stop_reason));
    }),
});
