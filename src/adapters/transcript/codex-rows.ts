import * as Predicate from "effect/Predicate";
import * as v from "valibot";
import { Count } from "../../core/domain/decode.ts";
import type { ApiReply, TranscriptEvent } from "../../core/domain/transcript-event.ts";
import { OpenAiUsage, usageOfOpenAi } from "../wire/openai-usage.ts";
import { makeItemReaders } from "./codex-items.ts";
import { byType, type Events, Flag, type RowReader, rowOf, Text, Timestamp } from "./rows.ts";

const Row = v.object({
  timestamp: Timestamp,
  ordinal: v.nullish(v.number()),
  type: v.string(),
  payload: v.optional(v.unknown()),
  metadata: v.nullish(v.object({ compaction_output: Flag })),
});
const Meta = v.object({
  id: v.string(),
  session_id: Text,
  cwd: v.string(),
  source: v.optional(v.unknown()),
  forked_from_id: Text,
  history_base: v.nullish(v.object({ thread_id: v.string() })),
  subagent_history_start_ordinal: v.nullish(v.number()),
});
export const TurnContext = v.object({
  cwd: v.string(),
  model: v.string(),
  permission_profile: v.looseObject({}),
});
const Billed = v.object({ response_id: v.string(), model: Text, usage: OpenAiUsage });
const Running = v.object({
  info: v.nullish(v.object({ total_token_usage: OpenAiUsage, last_token_usage: OpenAiUsage })),
});

const isModels = (event: TranscriptEvent): boolean =>
  event.kind === "tool-call" || event.kind === "thinking" || (event.kind === "text" && event.role === "assistant");

/** Reads one rollout file. */
export const makeCodexReader = (): RowReader => {
  const { item, completed } = makeItemReaders();
  let row: v.InferOutput<typeof Row>;
  let own: v.InferOutput<typeof Meta> | undefined;
  /** The thread that this one's running totals began in. */
  let ancestor = "";
  let model = "unknown";
  let purpose: ApiReply["purpose"] = "turn";
  let hasUsageRecords = false;
  let hasSpoken = false;
  let isReplyDue = false;

  /** A subagent's file opens with a copy of its parent's rows. */
  const isCopy = (): boolean => (row.ordinal ?? 0) < (own?.subagent_history_start_ordinal ?? 0);

  const replyOf = (id: string, counts: OpenAiUsage): Events => {
    const reply: ApiReply = { kind: "reply", id, at: row.timestamp, model, usage: usageOfOpenAi(counts), purpose };
    purpose = "turn";
    isReplyDue = false;
    return [reply];
  };

  const meta = (given: v.InferOutput<typeof Meta>): Events => {
    const { id, session_id, cwd: project, source, forked_from_id, history_base } = given;
    ancestor = forked_from_id ?? id;
    if (own !== undefined) return [];
    own = given;
    const rootId = session_id === id ? undefined : (session_id ?? undefined);
    return [
      {
        kind: "thread",
        id,
        rootId,
        project,
        isSubagent: Predicate.isRecord(source),
        continues: history_base?.thread_id,
        copies: history_base ? undefined : (forked_from_id ?? undefined),
      },
    ];
  };

  // A gateway may number its responses from 1 in every thread, so the counts are part of a reply's name.
  const billed = ({ response_id: id, model: named, usage }: v.InferOutput<typeof Billed>): Events => {
    hasUsageRecords = true;
    model = named ?? model;
    return replyOf(`${id} ${usage.input_tokens} ${usage.output_tokens}`, usage);
  };

  // Older rollouts have running totals alone, and repeat them. The totals name the reply, in a fork's copy too.
  const totals = ({ info }: v.InferOutput<typeof Running>): Events => {
    const isInherited = isCopy() || (own?.history_base && !hasSpoken);
    if (!info || hasUsageRecords || isInherited) return [];
    return replyOf(`${ancestor} ${JSON.stringify(info.total_token_usage)}`, info.last_token_usage);
  };

  const said: RowReader = (payload) =>
    item(payload)?.map((event) => {
      if (isModels(event) && !isCopy()) hasSpoken = true;
      if (event.kind === "tool-call") isReplyDue = !hasUsageRecords && !isCopy();
      const isAheadOfReply = event.kind === "tool-result" ? isReplyDue : isModels(event) && !isCopy();
      return isAheadOfReply ? { ...event, isAheadOfReply } : event;
    });

  const event = byType(
    {
      token_count: rowOf(Running, totals),
      item_completed: completed,
      thread_rolled_back: rowOf(v.object({ num_turns: Count }), ({ num_turns: prompts }) => [
        { kind: "rewind", prompts },
      ]),
    },
    [],
  );

  const payloads = new Map<string, RowReader>(
    Object.entries({
      session_meta: rowOf(Meta, meta),
      token_usage_record: rowOf(Billed, billed),
      response_item: said,
      // The other events tell the terminal what the items already say.
      event_msg: (payload: unknown) => event(payload) ?? [],
      turn_context: rowOf(v.pick(TurnContext, ["model"]), (context) => {
        model = context.model;
        return [];
      }),
      compacted: rowOf(v.object({ message: Text }), ({ message }) => [
        { kind: "compaction" },
        { kind: "summary", text: message ?? "" },
      ]),
      world_state: () => [],
      inter_agent_communication_metadata: () => [],
    }),
  );

  return rowOf(Row, (next) => {
    row = next;
    if (!row.metadata?.compaction_output) return payloads.get(row.type)?.(row.payload);
    if (!isCopy()) purpose = "compaction";
    return [];
  });
};
