import * as v from "valibot";
import { Count } from "../../core/domain/decode.ts";
import type { Usage } from "../../core/domain/usage.ts";

const Tokens = v.nullish(Count);

/** Usage as the Messages API and Claude Code spell it. `input_tokens` leaves out cache reads and writes. */
export const AnthropicUsage = v.object({
  input_tokens: Tokens,
  cache_creation_input_tokens: Tokens,
  cache_read_input_tokens: Tokens,
  output_tokens: Tokens,
});
export type AnthropicUsage = v.InferOutput<typeof AnthropicUsage>;

export const usageOfAnthropic = (usage: AnthropicUsage): Usage => ({
  fresh: usage.input_tokens ?? 0,
  cacheWrite: usage.cache_creation_input_tokens ?? 0,
  cacheRead: usage.cache_read_input_tokens ?? 0,
  output: usage.output_tokens ?? 0,
});
