/** One use of a tool, with what the model read back. `result` is absent while the call runs. */
export interface ToolCall {
  readonly tool: string;
  readonly input: Readonly<Record<string, unknown>>;
  readonly result?: string | undefined;
  readonly isError: boolean;
}

/** One message of a thread. A tool's result stands with its call, so a user message holds text alone. */
export interface Message {
  readonly role: "user" | "assistant";
  readonly text: string;
  readonly toolCalls: ReadonlyArray<ToolCall>;
}

export const callsOf = (messages: ReadonlyArray<Message>): ReadonlyArray<ToolCall> =>
  messages.flatMap(({ toolCalls }) => toolCalls);
