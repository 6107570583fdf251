import * as Schema from "effect/Schema";
import type { Usage } from "../../core/domain/usage.ts";

const Count = Schema.optional(Schema.NullOr(Schema.NonNegativeInt));

/** Usage as the Messages API and Claude Code spell it. `input_tokens` leaves out cache reads and writes. */
export const AnthropicUsage = Schema.Struct({
  input_tokens: Count,
  cache_creation_input_tokens: Count,
  cache_read_input_tokens: Count,
  output_tokens: Count,
});
export type AnthropicUsage = typeof AnthropicUsage.Type;

export const usageOfAnthropic = (usage: AnthropicUsage): Usage => ({
  fresh: usage.input_tokens ?? 0,
  cacheWrite: usage.cache_creation_input_tokens ?? 0,
  cacheRead: usage.cache_read_input_tokens ?? 0,
  output: usage.output_tokens ?? 0,
});
