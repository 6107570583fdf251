import * as Schema from "effect/Schema";
import type { Usage } from "../../core/domain/usage.ts";

const Count = Schema.optional(Schema.NullOr(Schema.NonNegativeInt));
const Details = Schema.optional(Schema.NullOr(Schema.Struct({ cached_tokens: Count, cache_write_tokens: Count })));

/** Usage as the Responses API, Chat Completions and Codex spell it. In all three the input count includes the cache. */
export const OpenAiUsage = Schema.Struct({
  input_tokens: Count,
  input_tokens_details: Details,
  output_tokens: Count,
  prompt_tokens: Count,
  prompt_tokens_details: Details,
  completion_tokens: Count,
  cached_input_tokens: Count,
  cache_write_input_tokens: Count,
});
export type OpenAiUsage = typeof OpenAiUsage.Type;

export const usageOfOpenAi = (usage: OpenAiUsage): Usage => {
  const details = usage.input_tokens_details ?? usage.prompt_tokens_details;
  const cacheRead = details?.cached_tokens ?? usage.cached_input_tokens ?? 0;
  const cacheWrite = details?.cache_write_tokens ?? usage.cache_write_input_tokens ?? 0;
  return {
    fresh: Math.max(0, (usage.input_tokens ?? usage.prompt_tokens ?? 0) - cacheRead - cacheWrite),
    cacheWrite,
    cacheRead,
    output: usage.output_tokens ?? usage.completion_tokens ?? 0,
  };
};
