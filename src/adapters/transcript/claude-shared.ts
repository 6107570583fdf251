import * as Schema from "effect/Schema";
import type { ApiReply } from "../../core/domain/transcript-event.ts";
import { AnthropicUsage, usageOfAnthropic } from "../wire/anthropic-usage.ts";
import { type Events, Flag, maybe, type RowReader, rowOf, Text } from "./rows.ts";

const Counts = Schema.Struct({
  ...AnthropicUsage.fields,
  cache_creation: maybe(Schema.Struct({ ephemeral_1h_input_tokens: maybe(Schema.NonNegativeInt) })),
});
export const Billed = Schema.Struct({
  ...Counts.fields,
  iterations: maybe(Schema.Array(Schema.Struct({ ...Counts.fields, type: Text, model: Text }))),
});

export const repliesOf = (
  reply: Omit<ApiReply, "kind" | "usage">,
  billed: typeof Billed.Type,
): ReadonlyArray<ApiReply> => {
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

const Place = Schema.Struct({ sessionId: Schema.String, cwd: Schema.String, isSidechain: Flag });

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
