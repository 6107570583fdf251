import * as v from "valibot";
import { Count } from "../../core/domain/decode.ts";
import type { ApiReply } from "../../core/domain/transcript-event.ts";
import { AnthropicUsage, usageOfAnthropic } from "../wire/anthropic-usage.ts";
import { type Events, Flag, type RowReader, rowOf, Text } from "./rows.ts";

const Counts = v.object({
  ...AnthropicUsage.entries,
  cache_creation: v.nullish(v.object({ ephemeral_1h_input_tokens: v.nullish(Count) })),
});
export const Billed = v.object({
  ...Counts.entries,
  iterations: v.nullish(v.array(v.object({ ...Counts.entries, type: Text, model: Text }))),
});

export const repliesOf = (
  reply: Omit<ApiReply, "kind" | "usage">,
  billed: v.InferOutput<typeof Billed>,
): ReadonlyArray<ApiReply> => {
  const counted = (counts: v.InferOutput<typeof Counts>) => ({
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

const Place = v.object({ sessionId: v.string(), cwd: v.string(), isSidechain: Flag });

/** Every conversation row names its thread. The first is kept, since `cwd` later follows the shell. */
export const withThread = (read: RowReader): RowReader => {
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
