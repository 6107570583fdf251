import * as v from "valibot";
import type { Prefix, ToolResult, ToolUse } from "../../core/domain/transcript-event.ts";
import { Billed, repliesOf, withThread } from "./claude-shared.ts";
import {
  byType,
  Content,
  contentOf,
  type Events,
  Fields,
  Flag,
  type RowReader,
  rowOf,
  Text,
  Timestamp,
} from "./rows.ts";

const Block = v.object({
  type: v.string(),
  text: Text,
  id: Text,
  name: Text,
  input: v.nullish(Fields),
  tool_use_id: Text,
  is_error: Flag,
});
const UserBlock = v.object({ ...Block.entries, content: v.nullish(Content) });

const UserRow = v.object({
  parentUuid: Text,
  isMeta: Flag,
  isCompactSummary: Flag,
  origin: v.nullish(v.object({ kind: Text })),
  message: v.object({ content: v.union([v.string(), v.array(UserBlock)]) }),
});

const AssistantRow = v.object({
  timestamp: Timestamp,
  isApiErrorMessage: Flag,
  message: v.object({
    id: v.string(),
    model: v.string(),
    content: v.array(Block),
    usage: v.nullish(Billed),
  }),
});

const AttachmentRow = v.object({
  attachment: v.object({ type: v.string(), commandMode: Text, prompt: v.optional(v.unknown()) }),
  rendered: v.nullish(v.array(v.object({ content: Content }))),
});

const Shape = v.object({
  system: v.optional(v.union([v.string(), v.array(Fields)]), []),
  tools: v.optional(v.array(Fields), []),
});
const ShapeRow = v.object({ shapeHash: v.string(), shape: Shape });

/** A request's messages are the first `keep` of the request `base`, then `tail`. */
const RequestRow = v.object({
  id: v.string(),
  shapeHash: Text,
  base: Text,
  keep: v.nullish(v.number()),
  tail: v.nullish(v.array(v.unknown())),
});

const IGNORED = [
  ...["api-request-blob", "api-request-route", "atis-latch", "call-started", "cost-state"],
  ...["agent-color", "agent-name", "agent-setting", "ai-title", "custom-title", "last-prompt", "summary", "tag"],
  ...["file-history-snapshot", "mode", "permission-mode", "pr-link", "progress", "queue-operation", "tools-used"],
];

const resultOf = (call: ToolUse, block: v.InferOutput<typeof UserBlock>): ToolResult => {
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

const makeRequestReaders = (): Readonly<Record<string, RowReader>> => {
  const prefixes = new Map<unknown, Prefix>();
  let last = { id: "", messages: 0 };
  return {
    "api-request-shape": rowOf(ShapeRow, ({ shapeHash, shape }) => {
      prefixes.set(shapeHash, shape);
      return [];
    }),
    "api-request": rowOf(RequestRow, ({ id, shapeHash, base, keep, tail }) => {
      const kept = keep ?? 0;
      const changedMessage = base === last.id && kept < last.messages ? kept + 1 : undefined;
      last = { id, messages: kept + (tail?.length ?? 0) };
      return [{ kind: "request", prefix: prefixes.get(shapeHash), changedMessage }];
    }),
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

  const user = ({ message: { content }, ...row }: v.InferOutput<typeof UserRow>): Events => {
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

  const assistant = ({ timestamp: at, isApiErrorMessage, message }: v.InferOutput<typeof AssistantRow>): Events => {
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
  const attachment = ({
    attachment: { type, commandMode, prompt },
    rendered,
  }: v.InferOutput<typeof AttachmentRow>): Events =>
    type === "queued_command" && commandMode === "prompt" && typeof prompt === "string"
      ? promptOf(prompt, 0)
      : (rendered ?? []).map(({ content }) => ({ kind: "host-text", chars: contentOf(content).text.length }));

  return withThread(
    byType(
      {
        user: rowOf(UserRow, user),
        assistant: rowOf(AssistantRow, assistant),
        attachment: rowOf(AttachmentRow, attachment),
        system: rowOf(v.object({ subtype: Text }), ({ subtype }) =>
          subtype === "compact_boundary" ? [{ kind: "compaction" }] : [],
        ),
        ...makeRequestReaders(),
      },
      IGNORED,
    ),
  );
};
