import type { Message, ToolCall } from "../../src/core/domain/message.ts";

export const typed = (text: string): Message => ({ role: "user", text, toolCalls: [] });
export const replied = (text: string): Message => ({ role: "assistant", text, toolCalls: [] });
export const called = (call: ToolCall): Message => ({ role: "assistant", text: "", toolCalls: [call] });

/** A shell command with its result, as Claude Code gives it. */
export const ran = (command: string, output: string, exitCode = 0) =>
  called({
    tool: "Bash",
    input: { command },
    result: exitCode === 0 ? output : `Exit code ${exitCode}\n${output}`,
    isError: exitCode !== 0,
  });
