import * as v from "valibot";
import { Count } from "../../core/domain/decode.ts";
import type { Usage } from "../../core/domain/usage.ts";

const Tokens = v.nullish(Count);
const Details = v.nullish(v.object({ cached_tokens: Tokens, cache_write_tokens: Tokens }));

/** Usage as the Responses API, Chat Completions and Codex spell it. In all three the input count includes the cache. */
export const OpenAiUsage = v.object({
  input_tokens: Tokens,
  input_tokens_details: Details,
  output_tokens: Tokens,
  prompt_tokens: Tokens,
  prompt_tokens_details: Details,
  completion_tokens: Tokens,
  cached_input_tokens: Tokens,
  cache_write_input_tokens: Tokens,
});
export type OpenAiUsage = v.InferOutput<typeof OpenAiUsage>;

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
