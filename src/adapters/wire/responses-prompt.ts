import * as v from "valibot";
import { decodedOf } from "../../core/domain/decode.ts";
import type { Fields, Prompt } from "../../core/measure/request.ts";

const Items = v.array(v.record(v.string(), v.unknown()));
const Request = v.object({
  model: v.string(),
  instructions: v.nullish(v.string()),
  tools: v.nullish(Items),
  input: Items,
});

/** A namespace's tools, each under its own name. */
const toolsOf = (tool: Fields): ReadonlyArray<Fields> =>
  Array.isArray(tool.tools) ? tool.tools.flatMap(toolsOf) : [{ ...tool, name: tool.name ?? tool.type }];

/** An item as the model reads it: its id and Codex's notes on it are for the server. */
const blocksOf = ({
  id: _,
  internal_chat_message_metadata_passthrough: __,
  ...item
}: Fields): ReadonlyArray<Fields> => {
  if (typeof item.content === "string") return [{ type: "text", text: item.content }];
  if (item.type === "message" && Array.isArray(item.content)) return item.content;
  return [{ ...item, type: "output" in item ? "tool_result" : "call_id" in item ? "tool_use" : item.type }];
};

/** The prompt in a Responses API request. Codex sends its tools and its instructions as the first items of the input. */
export const responsesPromptOf = (body: unknown): Prompt | undefined => {
  const request = decodedOf(Request, body);
  if (request === undefined) return undefined;
  const { model, instructions, tools, input } = request;
  const talkAt = input.findIndex(({ role }) => role !== "developer" && role !== "system");
  const opening = talkAt < 0 ? input : input.slice(0, talkAt);
  const isTools = ({ type }: Fields): boolean => type === "additional_tools";
  return {
    model,
    tools: [...(tools ?? []), ...opening.filter(isTools)].flatMap(toolsOf),
    system: [...(instructions ? [{ content: instructions }] : []), ...opening.filter((it) => !isTools(it))].flatMap(
      blocksOf,
    ),
    messages: input.slice(opening.length).map((item) => ({
      role: String(item.role ?? ("output" in item ? "user" : "assistant")),
      content: blocksOf(item),
    })),
  };
};
