import * as Schema from "effect/Schema";
import { countsOf } from "../../core/domain/usage.ts";
import { Block, Content, textOf } from "./content.ts";
import type { Answer, Dialect, Reading } from "./dialect.ts";
import { openAiError } from "./openai-error.ts";
import { type Part, type ScriptedToolCall, SHELL_TOOL } from "./script.ts";

const Request = Schema.Struct({
  model: Schema.String,
  instructions: Schema.optionalWith(Schema.String, { default: () => "", nullable: true }),
  tools: Schema.optionalWith(Schema.Array(Block), { default: () => [] }),
  input: Content,
  prompt_cache_key: Schema.optional(Schema.String),
});

/** Codex sends most models their tools as an input item, in namespaces. */
const toolNamesOf = (tool: Block): ReadonlyArray<string> =>
  Array.isArray(tool.tools) ? tool.tools.flatMap(toolNamesOf) : [String(tool.name ?? tool.type)];

const isTools = (item: Block): boolean => item.type === "additional_tools";
const isInstruction = (item: Block): boolean => item.role === "developer" || item.role === "system";

const partOf = (item: Block): Part => {
  const id = String(item.call_id);
  if (item.call_id === undefined) return { kind: "text", role: String(item.role), text: textOf(item.content) };
  if ("output" in item) return { kind: "tool-result", id, text: textOf(item.output), isError: false };
  const input: unknown = typeof item.arguments === "string" ? JSON.parse(item.arguments) : item.input;
  return { kind: "tool-call", id, name: String(item.name), input };
};

/** The cache holds what the model reads. An item's id and Codex's notes on it are for the server. */
const cachedOf = (block: Block): string =>
  JSON.stringify({ ...block, id: undefined, internal_chat_message_metadata_passthrough: undefined });

const read = (body: unknown): Reading => {
  const { model, instructions, tools, input, prompt_cache_key } = Schema.decodeUnknownSync(Request)(body);
  const items = typeof input === "string" ? [{ role: "user", content: input }] : input;
  const messages = items.filter((item) => !isTools(item));
  const talkAt = messages.findIndex((item) => !isInstruction(item));
  const opening = talkAt < 0 ? messages : messages.slice(0, talkAt);
  return {
    system: [instructions, ...opening.map((item: Block) => textOf(item.content))].filter(Boolean).join("\n"),
    tools: [...tools, ...items.filter(isTools)].flatMap(toolNamesOf),
    parts: messages
      .slice(opening.length)
      .filter((item: Block) => item.type !== "reasoning")
      .map(partOf),
    blocks: [...tools, { instructions }, ...items].map(cachedOf),
    cacheKey: prompt_cache_key && `${model} ${prompt_cache_key}`,
    isWriteCounted: false,
  };
};

/** Spells the shell tool as this request offers it: as a script in code mode, else as a function. */
const inCodexTerms = (call: ScriptedToolCall, tools: ReadonlyArray<string>): ScriptedToolCall => {
  if (call.name !== SHELL_TOOL) return call;
  const input = { cmd: (call.input as { readonly command: string }).command };
  return tools.includes("exec")
    ? { name: "exec", input: `text(await tools.exec_command(${JSON.stringify(input)}))` }
    : { name: "exec_command", input };
};

const callItemOf = ({ name, namespace, input }: ScriptedToolCall, call_id: string) =>
  typeof input === "string"
    ? { type: "custom_tool_call", call_id, name, input }
    : { type: "function_call", call_id, name, namespace, arguments: JSON.stringify(input) };

const INCOMPLETE_REASONS = { "cut-off": "max_output_tokens", refused: "content_filter" };

/** OpenAI's own summary of a thread is asked for by a last item of this kind, and is as opaque as its reasoning. */
const COMPACTION_TRIGGER = cachedOf({ type: "compaction_trigger" });

const outputOf = ({
  id,
  tools,
  blocks,
  reply: { thinking, text = "", toolCalls = [] },
}: Answer): ReadonlyArray<object> => {
  const sealed = (words: string) => ({ encrypted_content: Buffer.from(words).toString("base64") });
  if (blocks.at(-1) === COMPACTION_TRIGGER) return [{ type: "compaction", ...sealed(text) }];
  return [
    ...(thinking ? [{ type: "reasoning", id: `rs_${id}`, summary: [], ...sealed(thinking) }] : []),
    ...(text ? [{ type: "message", role: "assistant", content: [{ type: "output_text", text }] }] : []),
    ...toolCalls.map((call, at) => callItemOf(inCodexTerms(call, tools), `call_${id}${at}`)),
  ];
};

const responseOf = ({ id, model, reply: { stop }, usage }: Answer, output: ReadonlyArray<object>) => ({
  id: `resp_${id}`,
  object: "response",
  model,
  status: stop ? "incomplete" : "completed",
  incomplete_details: stop ? { reason: INCOMPLETE_REASONS[stop] } : null,
  output,
  usage: {
    input_tokens: countsOf(usage).totalInput,
    input_tokens_details: { cached_tokens: usage.cacheRead, cache_write_tokens: usage.cacheWrite },
    output_tokens: usage.output,
    total_tokens: countsOf(usage).totalInput + usage.output,
  },
});

const plain = (answer: Answer) => responseOf(answer, outputOf(answer));

const events = (answer: Answer) => {
  const response = plain(answer);
  return [
    { type: "response.created", response: { id: response.id } },
    ...response.output.map((item, output_index) => ({ type: "response.output_item.done", output_index, item })),
    { type: `response.${response.status}`, response },
  ];
};

/** OpenAI's Responses API. A tool call whose input is a string is a custom tool's. */
export const responsesDialect: Dialect = { path: /\/responses$/, read, plain, events, error: openAiError };
