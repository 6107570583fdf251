import * as Schema from "effect/Schema";
import type { ApiReply, ToolResult, ToolUse, TranscriptEvent } from "../../core/domain/transcript-event.ts";
import { AnthropicUsage, usageOfAnthropic } from "../wire/anthropic-usage.ts";
import { byType, Content, contentOf, type Events, Fields, maybe, type RowReader, rowOf, Timestamp } from "./rows.ts";

const Text = maybe(Schema.String);
const Flag = maybe(Schema.Boolean);

const Counts = Schema.Struct({
  ...AnthropicUsage.fields,
  cache_creation: maybe(Schema.Struct({ ephemeral_1h_input_tokens: maybe(Schema.NonNegativeInt) })),
});
const Billed = Schema.Struct({
  ...Counts.fields,
  iterations: maybe(Schema.Array(Schema.Struct({ ...Counts.fields, type: Text, model: Text }))),
});

const Block = Schema.Struct({
  type: Schema.String,
  text: Text,
  id: Text,
  name: Text,
  input: maybe(Fields),
  tool_use_id: Text,
  is_error: Flag,
});
const UserBlock = Schema.Struct({ ...Block.fields, content: maybe(Content) });

const Place = Schema.Struct({ sessionId: Schema.String, cwd: Schema.String, isSidechain: Flag });

const UserRow = Schema.Struct({
  parentUuid: Text,
  isMeta: Flag,
  isCompactSummary: Flag,
  origin: maybe(Schema.Struct({ kind: Text })),
  message: Schema.Struct({ content: Schema.Union(Schema.String, Schema.Array(UserBlock)) }),
});

const AssistantRow = Schema.Struct({
  timestamp: Timestamp,
  isApiErrorMessage: Flag,
  message: Schema.Struct({
    id: Schema.String,
    model: Schema.String,
    content: Schema.Array(Block),
    usage: maybe(Billed),
  }),
});

const ModelCallRow = Schema.Struct({
  uuid: Schema.String,
  parentUuid: Text,
  timestamp: Timestamp,
  attachment: Schema.Struct({
    source: Text,
    sent: maybe(Schema.Struct({ model: Schema.String })),
    came: maybe(Schema.Struct({ usage: maybe(Billed) })),
  }),
});

const AttachmentRow = Schema.Struct({
  attachment: Schema.Struct({ type: Schema.String, commandMode: Text, prompt: Schema.optional(Schema.Unknown) }),
  rendered: maybe(Schema.Array(Schema.Struct({ content: Content }))),
});

const IGNORED = [
  ...["api-request", "api-request-blob", "api-request-route", "atis-latch", "call-started", "cost-state"],
  ...["agent-color", "agent-name", "agent-setting", "ai-title", "custom-title", "last-prompt", "summary", "tag"],
  ...["file-history-snapshot", "mode", "permission-mode", "pr-link", "progress", "queue-operation", "tools-used"],
];

const repliesOf = (reply: Omit<ApiReply, "kind" | "usage">, billed: typeof Billed.Type): ReadonlyArray<ApiReply> => {
  const counted = (counts: typeof Counts.Type) => ({
    kind: "reply" as const,
    usage: usageOfAnthropic(counts),
    hourCacheWrite: counts.cache_creation?.ephemeral_1h_input_tokens ?? undefined,
  });
  // The built-in advisor runs inside the request, on a model of its own, and is left out of the request's counts.
  const advice = (billed.iterations ?? [])
    .filter(({ type }) => type === "advisor_message")
    .map((call, at) => ({
      ...reply,
      ...counted(call),
      id: `${reply.id}/${at}`,
      model: call.model ?? reply.model,
      purpose: "side-call" as const,
    }));
  return [{ ...reply, ...counted(billed) }, ...advice];
};

const resultOf = (call: ToolUse, block: typeof UserBlock.Type): ToolResult => {
  const { text, images } = contentOf(block.content ?? "");
  const { command, file_path: path } = call.input;
  const exit = block.is_error ? /^Exit code (\d+)\n?/.exec(text) : null;
  // An error with no exit code is a refusal or a timeout, and no output of the command.
  const isRun = call.tool === "Bash" && typeof command === "string" && (!block.is_error || exit !== null);
  return {
    kind: "tool-result",
    call,
    text,
    images,
    isError: !!block.is_error,
    runs: isRun ? [{ command, exitCode: Number(exit?.[1] ?? 0), output: text.slice(exit?.[0].length) }] : [],
    readPath: call.tool === "Read" && typeof path === "string" && !block.is_error ? path : undefined,
  };
};

/** Every conversation row names its thread. The first is kept, since `cwd` later follows the shell. */
const withThread = (read: RowReader): RowReader => {
  const readPlace = rowOf(Place, ({ sessionId, cwd, isSidechain }) => [
    { kind: "thread", id: sessionId, project: cwd, isSubagent: !!isSidechain },
  ]);
  let thread: Events | undefined;
  return (row) => {
    if (thread !== undefined) return read(row);
    const events = read(row);
    thread = events && readPlace(row);
    return events && [...(thread ?? []), ...events];
  };
};

/** Reads one thread's transcript, or one subagent's. */
export const makeClaudeReader = (): RowReader => {
  const running = new Map<string, ToolUse>();
  /** The row that each prompt followed. A second prompt after the same row replaces the first. */
  const promptParents: Array<string | undefined> = [];

  const promptOf = (text: string, images: number, parent?: string): Events => {
    const replaced = parent === undefined ? -1 : promptParents.indexOf(parent);
    const prompts = replaced < 0 ? 0 : promptParents.splice(replaced).length;
    promptParents.push(parent);
    return [
      ...(prompts > 0 ? [{ kind: "rewind" as const, prompts }] : []),
      { kind: "text", role: "user", text, images },
    ];
  };

  const user = ({ message: { content }, ...row }: typeof UserRow.Type): Events => {
    const results = (typeof content === "string" ? [] : content).flatMap((block) => {
      if (block.type !== "tool_result") return [];
      const id = block.tool_use_id ?? "";
      const call = running.get(id) ?? { kind: "tool-call", id, tool: "unknown", input: {} };
      running.delete(id);
      return [resultOf(call, block)];
    });
    const { text, images } = contentOf(content);
    if (text === "" && images === 0) return results;
    if (row.isCompactSummary) return [{ kind: "summary", text }];
    return row.isMeta || results.length > 0 || row.origin?.kind === "task-notification"
      ? [...results, { kind: "host-text", chars: text.length }]
      : promptOf(text, images, row.parentUuid ?? undefined);
  };

  const assistant = ({ timestamp: at, isApiErrorMessage, message }: typeof AssistantRow.Type): Events => {
    const { id, model, usage, content } = message;
    const said = content.flatMap((block): Events => {
      if (block.type === "text" && block.text) return [{ kind: "text", role: "assistant", text: block.text }];
      if (block.type !== "tool_use" || !block.id) return [];
      const call: ToolUse = {
        kind: "tool-call",
        id: block.id,
        tool: block.name ?? "unknown",
        input: block.input ?? {},
      };
      running.set(call.id, call);
      return [call];
    });
    return isApiErrorMessage ? [] : [...(usage ? repliesOf({ id, at, model, purpose: "turn" }, usage) : []), ...said];
  };

  // What the user types while the agent works arrives as an attachment.
  const attachment = ({ attachment: { type, commandMode, prompt }, rendered }: typeof AttachmentRow.Type): Events =>
    type === "queued_command" && commandMode === "prompt" && typeof prompt === "string"
      ? promptOf(prompt, 0)
      : (rendered ?? []).map(({ content }) => ({ kind: "host-text", chars: contentOf(content).text.length }));

  return withThread(
    byType(
      {
        user: rowOf(UserRow, user),
        assistant: rowOf(AssistantRow, assistant),
        attachment: rowOf(AttachmentRow, attachment),
        system: rowOf(Schema.Struct({ subtype: Text }), ({ subtype }) =>
          subtype === "compact_boundary" ? [{ kind: "compaction" }] : [],
        ),
        "api-request-shape": rowOf(Schema.Struct({ shape: Fields }), ({ shape }) => [
          { kind: "shape", request: shape },
        ]),
      },
      IGNORED,
    ),
  );
};

/**
 * Reads `calls.jsonl.record`, the only place that holds a thread's compaction calls and its plugins' model calls.
 * A call is a chain of rows: the first names the model and the last has the counts. Chains may interleave.
 */
export const makeModelCallReader = (): RowReader => {
  const models = new Map<string, string>();
  const follow = ({ uuid, parentUuid }: { uuid: string; parentUuid?: string | null | undefined }): Events => {
    const model = models.get(parentUuid ?? "");
    if (model !== undefined) models.set(uuid, model);
    return [];
  };
  const link = rowOf(Schema.Struct({ uuid: Schema.String, parentUuid: Text }), follow);
  const attachment = rowOf(ModelCallRow, (row): ReadonlyArray<TranscriptEvent> => {
    const { source, sent, came } = row.attachment;
    follow(row);
    if (sent) models.set(row.uuid, sent.model);
    const model = models.get(row.uuid) ?? "unknown";
    const purpose = source === "compact" ? "compaction" : "side-call";
    return came?.usage ? repliesOf({ id: row.uuid, at: row.timestamp, model, purpose }, came.usage) : [];
  });
  return withThread(byType({ attachment, user: link, assistant: link, system: link }, IGNORED));
};
