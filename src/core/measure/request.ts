import * as Schema from "effect/Schema";

export type Fields = Readonly<Record<string, unknown>>;
export type Content = string | ReadonlyArray<Fields>;

/** What a Messages API request puts before the model. */
export interface Prompt {
  readonly model: string;
  readonly tools: ReadonlyArray<Fields>;
  readonly system: Content;
  readonly messages: ReadonlyArray<{ readonly role: string; readonly content: Content }>;
}

export const Area = Schema.Literal("tools", "system", "messages");
export type Area = typeof Area.Type;

/** Characters of JSON. */
export type Sizes = Readonly<Record<Area | "total", number>>;

export const contentBlocksOf = (content: Content): ReadonlyArray<Fields> =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

/** A deferred tool is in the request, but not in the model's context or the cached prefix. */
export const loadedToolsOf = ({ tools }: Prompt): ReadonlyArray<Fields> =>
  tools.filter((tool) => tool.defer_loading !== true);

const charsOf = (value: Content | Prompt["messages"]): number => (value.length > 0 ? JSON.stringify(value).length : 0);

export const sizesOf = (prompt: Prompt): Sizes => {
  const tools = charsOf(loadedToolsOf(prompt));
  const system = charsOf(prompt.system);
  const messages = charsOf(prompt.messages);
  return { tools, system, messages, total: tools + system + messages };
};
