import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { schemaOf } from "../../core/domain/schema-of.ts";
import type { AgentEvent, Trouble } from "../agent-cli/event.ts";
import { reasonIn } from "../agent-cli/trouble.ts";
import { OpenAiUsage, usageOfOpenAi } from "../wire/openai-usage.ts";
import { resetTimeIn } from "./reset-time.ts";

const typed = <const Type extends string, Fields extends Schema.Struct.Fields>(type: Type, fields: Fields) =>
  Schema.Struct({ type: Schema.Literal(type), ...fields });

const Work = { id: Schema.String, status: Schema.optional(Schema.String) };
const Item = Schema.Union(
  typed("agent_message", { text: Schema.String }),
  typed("error", { message: Schema.String }),
  typed("command_execution", { ...Work, command: Schema.String, aggregated_output: Schema.optional(Schema.String) }),
  typed("file_change", { ...Work, changes: Schema.Array(Schema.Struct({ path: Schema.String })) }),
  typed("mcp_tool_call", {
    ...Work,
    server: Schema.String,
    tool: Schema.String,
    arguments: Schema.Unknown,
    result: Schema.Unknown,
  }),
  typed("web_search", { ...Work, query: Schema.String }),
);
type Item = typeof Item.Type;

const Line = Schema.Union(
  typed("thread.started", { thread_id: Schema.String }),
  typed("item.started", { item: Item }),
  typed("item.completed", { item: Item }),
  typed("turn.completed", { usage: Schema.optional(schemaOf(OpenAiUsage)) }),
  typed("turn.failed", { error: Schema.Struct({ message: Schema.String }) }),
  typed("error", { message: Schema.String }),
);
const decode = Schema.decodeUnknownOption(Schema.parseJson(Line));

/** The stream never names its model. */
export const UNNAMED_MODEL = "unknown";

/** Codex's work under Claude Code's tool names, so that one reader serves both. */
const callsOf = (item: Exclude<Item, { readonly type: "agent_message" | "error" }>) => {
  switch (item.type) {
    case "command_execution":
      return [{ tool: "Bash", input: { command: item.command }, text: item.aggregated_output ?? "" }];
    case "file_change":
      return item.changes.map(({ path }) => ({ tool: "Edit", input: { file_path: path }, text: "" }));
    case "web_search":
      return [{ tool: "WebSearch", input: { query: item.query }, text: "" }];
    case "mcp_tool_call": {
      const input: Record<string, unknown> = { ...(item.arguments as object | null) };
      return [{ tool: `mcp__${item.server}__${item.tool}`, input, text: JSON.stringify(item.result ?? "") }];
    }
  }
};

const itemEventsOf = (item: Item, isDone: boolean): ReadonlyArray<AgentEvent> => {
  if (item.type === "agent_message") return isDone ? [{ kind: "text", text: item.text }] : [];
  if (item.type === "error") return [{ kind: "notice", text: item.message }];
  return callsOf(item).flatMap(({ tool, input, text }, at): ReadonlyArray<AgentEvent> => {
    const id = `${item.id}/${at}`;
    const call = { kind: "tool-call" as const, id, tool, input };
    return isDone
      ? [call, { kind: "tool-result", id, text, isError: item.status === "failed" || item.status === "declined" }]
      : [call];
  });
};

const troubleIn = (text: string): Trouble => ({
  reason: reasonIn(text) ?? "provider",
  text,
  resetsAtMs: resetTimeIn(text, Date.now()),
});

/** Reads one line of `codex exec --json`. What it says was spent is the thread's running total. */
export const codexEventsOf = (text: string): ReadonlyArray<AgentEvent> => {
  const line = Option.getOrUndefined(decode(text));
  switch (line?.type) {
    case undefined:
      return [];
    case "thread.started":
      return [{ kind: "started", threadId: line.thread_id }];
    case "item.started":
    case "item.completed":
      return itemEventsOf(line.item, line.type === "item.completed");
    case "turn.completed":
      return [
        ...(line.usage ? [{ kind: "spent" as const, model: UNNAMED_MODEL, usage: usageOfOpenAi(line.usage) }] : []),
        { kind: "finished" },
      ];
    case "turn.failed":
      return [{ kind: "failed", ...troubleIn(line.error.message) }];
    case "error":
      return [{ kind: "setback", ...troubleIn(line.message) }];
  }
};
