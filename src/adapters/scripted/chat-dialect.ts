import * as Schema from "effect/Schema";
import { countsOf } from "../../core/domain/usage.ts";
import { Content, textOf } from "./content.ts";
import type { Answer, Dialect, Reading } from "./dialect.ts";
import { openAiError } from "./openai-error.ts";

const Request = Schema.Struct({
  messages: Schema.Array(Schema.Struct({ role: Schema.String, content: Content })),
  stream: Schema.optional(Schema.Literal(false)),
});

const read = (body: unknown): Reading => {
  const { messages } = Schema.decodeUnknownSync(Request)(body);
  const parts = messages.map(({ role, content }) => ({ kind: "text" as const, role, text: textOf(content) }));
  const system = parts.filter(({ role }) => role === "system" || role === "developer");
  return {
    system: textOf(system),
    tools: [],
    parts: parts.filter((part) => !system.includes(part)),
    blocks: messages.map((message) => JSON.stringify(message)),
    cacheKey: undefined,
    isWriteCounted: false,
  };
};

const FINISH_REASONS = { "cut-off": "length", refused: "content_filter" };

const plain = ({ id, model, reply: { text, stop }, usage }: Answer) => ({
  id: `chatcmpl-${id}`,
  object: "chat.completion",
  model,
  choices: [
    {
      index: 0,
      message: { role: "assistant", content: text ?? null, refusal: null },
      finish_reason: stop ? FINISH_REASONS[stop] : "stop",
    },
  ],
  usage: {
    prompt_tokens: countsOf(usage).totalInput,
    prompt_tokens_details: { cached_tokens: usage.cacheRead },
    completion_tokens: usage.output,
  },
});

/** OpenAI's Chat Completions, as far as a side call needs it: no tools and no streaming. */
export const chatDialect: Dialect = { path: /\/chat\/completions$/, read, plain, events: () => [], error: openAiError };
