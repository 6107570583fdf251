import * as v from "valibot";
import type { CommandOutput } from "../../core/domain/command-output.ts";
import { decodedJsonOf, Texts } from "../../core/domain/decode.ts";
import type { ToolUse } from "../../core/domain/transcript-event.ts";
import { commandLineOf, shellCommandOf } from "../../core/readers/history/history.ts";
import { byType, Content, contentOf, type Events, Fields, type RowReader, rowOf, Text } from "./rows.ts";

const Message = v.object({
  role: v.string(),
  content: Content,
  internal_chat_message_metadata_passthrough: v.nullish(v.object({ content_item_kinds: v.nullish(Texts) })),
});
const Call = v.object({ call_id: v.string(), name: v.string(), arguments: Text, input: Text });
const Output = v.object({ call_id: v.string(), output: Content });
const Execution = v.object({
  type: v.literal("CommandExecution"),
  id: v.string(),
  command: Texts,
  exit_code: v.number(),
  aggregated_output: v.string(),
  parsed_cmd: v.nullish(v.array(v.object({ type: v.string(), path: Text }))),
});

const IGNORED = ["additional_tools", "compaction", "ghost_snapshot", "tool_search_call", "web_search_call"];

const runOf = ({
  command,
  exit_code: exitCode,
  aggregated_output: output,
}: v.InferOutput<typeof Execution>): CommandOutput => ({
  command: commandLineOf(command),
  exitCode,
  output,
});

/** Older rollouts do not log a command apart from its call, and put its exit code in a header over the output. */
const runsOfHeader = (call: ToolUse, text: string): ReadonlyArray<CommandOutput> => {
  const command = shellCommandOf(call);
  const header = /^(?:Process exited with code|Exit code:) (\d+)\n(?:.*\n){0,4}?Output:\n/m.exec(text.slice(0, 400));
  return header && command !== undefined
    ? [{ command, exitCode: Number(header[1]), output: text.slice(header.index + header[0].length) }]
    : [];
};

/** Codex sends its own instructions in the user's role. Older rollouts do not label them, but they open alike. */
const isTyped = (text: string, kinds: ReadonlyArray<string> | null | undefined): boolean =>
  kinds && !kinds.includes("unknown")
    ? kinds.some((kind) => kind.startsWith("user."))
    : !/^(?:<[a-z]+_[a-z_]+>|# AGENTS\.md instructions)/.test(text);

const messageOf = (message: v.InferOutput<typeof Message>): Events => {
  const { role } = message;
  const { text, images } = contentOf(message.content);
  const kinds = message.internal_chat_message_metadata_passthrough?.content_item_kinds;
  return role === "assistant" || (role === "user" && isTyped(text, kinds))
    ? [{ kind: "text", role, text, images }]
    : [{ kind: "host-text", chars: text.length }];
};

const hostTextOf: RowReader = (item) => [{ kind: "host-text", chars: JSON.stringify(item).length }];

/** Reads the conversation of one rollout: its items, and the events that say what commands lay behind them. */
export const makeItemReaders = (): { readonly item: RowReader; readonly completed: RowReader } => {
  const running = new Map<string, ToolUse>();
  let executions: ReadonlyArray<v.InferOutput<typeof Execution>> = [];

  const call = rowOf(Call, ({ call_id: id, name: tool, ...given }) => {
    const input = decodedJsonOf(Fields, given.arguments ?? "") ?? { input: given.input ?? given.arguments };
    const use: ToolUse = { kind: "tool-call", id, tool, input };
    running.set(id, use);
    return [use];
  });

  const output = rowOf(Output, ({ call_id: id, output }) => {
    const call = running.get(id) ?? { kind: "tool-call", id, tool: "unknown", input: {} };
    running.delete(id);
    // A direct call's command has the call's id. A script's commands have their own, and belong to the next output.
    const own = executions.filter((it) => !running.has(it.id));
    executions = executions.filter((it) => running.has(it.id));
    const { text, images } = contentOf(output);
    const runs = own.length > 0 ? own.map(runOf) : runsOfHeader(call, text);
    const isError = runs.some(({ exitCode }) => exitCode !== 0);
    const [only, ...more] = own.flatMap((it) => it.parsed_cmd ?? []);
    const readPath = only?.type === "read" && more.length === 0 && !isError ? (only.path ?? undefined) : undefined;
    const texts = typeof output === "string" ? undefined : output.flatMap((piece) => piece.text ?? []);
    return [{ kind: "tool-result", call, text, texts, images, isError, runs, readPath }];
  });

  return {
    item: byType(
      {
        message: rowOf(Message, messageOf),
        reasoning: () => [{ kind: "thinking", chars: 0 }],
        function_call: call,
        custom_tool_call: call,
        function_call_output: output,
        custom_tool_call_output: output,
        agent_message: hostTextOf,
        tool_search_output: hostTextOf,
      },
      IGNORED,
    ),
    completed: rowOf(v.object({ item: Execution }), ({ item }) => {
      if (running.size > 0) executions = [...executions, item];
      return [];
    }),
  };
};
