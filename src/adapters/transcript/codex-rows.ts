import * as Schema from "effect/Schema";
import type { ApiReply, ShellRun, ToolUse } from "../../core/domain/transcript-event.ts";
import { OpenAiUsage, usageOfOpenAi } from "../wire/openai-usage.ts";
import {
  byType,
  Content,
  contentOf,
  decoderOf,
  type Events,
  Fields,
  Flag,
  maybe,
  type RowReader,
  rowOf,
  Text,
  Timestamp,
} from "./rows.ts";

const Texts = Schema.Array(Schema.String);

const Meta = Schema.Struct({
  session_id: Text,
  id: Schema.String,
  cwd: Schema.String,
  source: Schema.optional(Schema.Unknown),
});
const Billed = Schema.Struct({ response_id: Schema.String, model: Text, usage: OpenAiUsage });
const Running = Schema.Struct({
  info: maybe(Schema.Struct({ total_token_usage: OpenAiUsage, last_token_usage: OpenAiUsage })),
});
const Message = Schema.Struct({
  role: Schema.String,
  content: Content,
  internal_chat_message_metadata_passthrough: maybe(Schema.Struct({ content_item_kinds: maybe(Texts) })),
});
const Call = Schema.Struct({ call_id: Schema.String, name: Schema.String, arguments: Text, input: Text });
const Output = Schema.Struct({ call_id: Schema.String, output: Content });
const Execution = Schema.Struct({
  type: Schema.Literal("CommandExecution"),
  id: Schema.String,
  command: Texts,
  exit_code: Schema.Int,
  aggregated_output: Schema.String,
  parsed_cmd: maybe(Schema.Array(Schema.Struct({ type: Schema.String, path: Text }))),
});
const Row = Schema.Struct({
  timestamp: Timestamp,
  type: Schema.String,
  payload: Schema.Unknown,
  metadata: maybe(Schema.Struct({ compaction_output: Flag })),
});

const executionOf = decoderOf(Schema.Struct({ item: Execution }));
const argumentsOf = decoderOf(Schema.parseJson(Fields));

/** Codex runs a command as `bash -lc SCRIPT`. */
const commandOf = (argv: ReadonlyArray<unknown>): string =>
  argv.length === 3 && /^-l?c$/.test(String(argv[1])) ? String(argv[2]) : argv.join(" ");

/** Older rollouts do not log a command apart from its call, and put its exit code in a header over the output. */
const runsOfHeader = ({ input }: ToolUse, text: string): ReadonlyArray<ShellRun> => {
  const given = input.cmd ?? input.command;
  const command = Array.isArray(given) ? commandOf(given) : given;
  const header = /^(?:Process exited with code|Exit code:) (\d+)\n(?:.*\n){0,4}?Output:\n/m.exec(text.slice(0, 400));
  return header && typeof command === "string"
    ? [{ command, exitCode: Number(header[1]), output: text.slice(header.index + header[0].length) }]
    : [];
};

/** Codex sends its own instructions in the user's role. Older rollouts do not label them, but they open alike. */
const isTyped = (text: string, kinds: ReadonlyArray<string> | null | undefined): boolean =>
  kinds && !kinds.includes("unknown")
    ? kinds.some((kind) => kind.startsWith("user."))
    : !/^(?:<[a-z]+_[a-z_]+>|# AGENTS\.md instructions)/.test(text);

const messageOf = (message: typeof Message.Type): Events => {
  const { role } = message;
  const { text, images } = contentOf(message.content);
  const kinds = message.internal_chat_message_metadata_passthrough?.content_item_kinds;
  return role === "assistant" || (role === "user" && isTyped(text, kinds))
    ? [{ kind: "text", role, text, images }]
    : [{ kind: "host-text", chars: text.length }];
};

/** Older rollouts log a reply's usage after the results of its calls, which that request cannot have held. */
const withResultsAfterReply = (read: RowReader): RowReader => {
  let held: Events | undefined;
  return (row) =>
    read(row)?.flatMap((event) => {
      if (event.kind === "tool-result" && held !== undefined) {
        held = [...held, event];
        return [];
      }
      const released = held ?? [];
      held = event.kind === "tool-call" ? [] : undefined;
      return event.kind === "reply" ? [event, ...released] : [...released, event];
    });
};

/** Reads one rollout file. */
export const makeCodexReader = (): RowReader => {
  const running = new Map<string, ToolUse>();
  let executions: ReadonlyArray<typeof Execution.Type> = [];
  let at = 0;
  let model = "unknown";
  let project: string | undefined;
  let purpose: ApiReply["purpose"] = "turn";
  let hasUsageRecords = false;

  const replyOf = (id: string, counts: OpenAiUsage): Events => {
    const reply: ApiReply = { kind: "reply", id, at, model, usage: usageOfOpenAi(counts), purpose };
    purpose = "turn";
    return [reply];
  };

  // A fork holds its parent's first row as well as its own.
  const meta = ({ id, session_id, cwd, source }: typeof Meta.Type): Events => {
    if (project !== undefined) return [];
    project = cwd;
    return [
      {
        kind: "thread",
        id,
        rootId: session_id === id ? undefined : (session_id ?? undefined),
        project,
        isSubagent: typeof source === "object" && source !== null,
      },
    ];
  };

  // A gateway may number its responses from 1 in every thread, so the counts are part of a reply's name.
  const billed = (row: typeof Billed.Type): Events => {
    hasUsageRecords = true;
    model = row.model ?? model;
    return replyOf(`${row.response_id} ${row.usage.input_tokens} ${row.usage.output_tokens}`, row.usage);
  };

  // Older rollouts have running totals alone, and repeat them. The totals name the reply, in a fork's copy too.
  const totals = ({ info }: typeof Running.Type): Events =>
    info && !hasUsageRecords ? replyOf(`${project} ${JSON.stringify(info)}`, info.last_token_usage) : [];

  const call = rowOf(Call, ({ call_id: id, name: tool, ...given }) => {
    const input = argumentsOf(given.arguments) ?? { input: given.input ?? given.arguments };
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
    const logged = own.map((it) => ({
      command: commandOf(it.command),
      exitCode: it.exit_code,
      output: it.aggregated_output,
    }));
    const runs = logged.length > 0 ? logged : runsOfHeader(call, text);
    const isError = runs.some(({ exitCode }) => exitCode !== 0);
    const [only, ...more] = own.flatMap((it) => it.parsed_cmd ?? []);
    const readPath = only?.type === "read" && more.length === 0 && !isError ? (only.path ?? undefined) : undefined;
    return [{ kind: "tool-result", call, text, images, isError, runs, readPath }];
  });

  const item = byType(
    {
      message: rowOf(Message, messageOf),
      function_call: call,
      custom_tool_call: call,
      function_call_output: output,
      custom_tool_call_output: output,
    },
    [
      ...["additional_tools", "agent_message", "compaction", "ghost_snapshot", "reasoning"],
      ...["tool_search_call", "tool_search_output", "web_search_call"],
    ],
  );

  const event = byType(
    {
      token_count: rowOf(Running, totals),
      thread_rolled_back: rowOf(Schema.Struct({ num_turns: Schema.NonNegativeInt }), (row) => [
        { kind: "rewind", prompts: row.num_turns },
      ]),
      item_completed: (payload) => {
        const execution = executionOf(payload)?.item;
        if (execution && running.size > 0) executions = [...executions, execution];
        return [];
      },
    },
    [],
  );

  const payloads = new Map<string, RowReader>([
    ["session_meta", rowOf(Meta, meta)],
    ["token_usage_record", rowOf(Billed, billed)],
    ["response_item", item],
    // The other events tell the terminal what the items already say.
    ["event_msg", (payload) => event(payload) ?? []],
    [
      "turn_context",
      rowOf(Schema.Struct({ model: Schema.String }), (context) => {
        model = context.model;
        return [];
      }),
    ],
    [
      "compacted",
      rowOf(Schema.Struct({ message: Text }), ({ message }) => [
        { kind: "compaction" },
        { kind: "summary", text: message ?? "" },
      ]),
    ],
    ["world_state", () => []],
  ]);

  const read = rowOf(Row, ({ timestamp, type, payload, metadata }) => {
    at = timestamp;
    if (!metadata?.compaction_output) return payloads.get(type)?.(payload);
    purpose = "compaction";
    return [];
  });

  const readOlder = withResultsAfterReply(read);
  return (row) => (hasUsageRecords ? read : readOlder)(row);
};
