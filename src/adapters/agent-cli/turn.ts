import type { Message } from "../../core/domain/message.ts";
import { addUsage, NO_USAGE } from "../../core/domain/usage.ts";
import type { ModelUsage, Turn } from "../../ports/agent.ts";
import { type AgentEvent, eventsOfKind } from "./event.ts";

export const byModel = (entries: ReadonlyArray<ModelUsage>): ReadonlyArray<ModelUsage> => {
  const sums = new Map<string, ModelUsage>();
  for (const { model, usage, hourCacheWrite = 0 } of entries) {
    const sum = sums.get(model);
    const hourSum = (sum?.hourCacheWrite ?? 0) + hourCacheWrite;
    sums.set(model, { model, usage: addUsage(sum?.usage ?? NO_USAGE, usage), hourCacheWrite: hourSum || undefined });
  }
  return [...sums.values()];
};

const messagesOf = (events: ReadonlyArray<AgentEvent>): ReadonlyArray<Message> => {
  const results = new Map(eventsOfKind(events, "tool-result").map((result) => [result.id, result]));
  return events.flatMap((event): ReadonlyArray<Message> => {
    if (event.kind === "text") return [{ role: "assistant", text: event.text, toolCalls: [] }];
    if (event.kind === "told") return [{ role: "user", text: event.text, toolCalls: [] }];
    if (event.kind !== "tool-call") return [];
    const result = results.get(event.id);
    const call = { tool: event.tool, input: event.input, result: result?.text, isError: result?.isError ?? false };
    return [{ role: "assistant", text: "", toolCalls: [call] }];
  });
};

/** What a stream adds up to, whether or not it ran to its end. */
export const turnOf = (events: ReadonlyArray<AgentEvent>, raw: string): Turn => {
  const threadId = eventsOfKind(events, "started").at(-1)?.threadId;
  const requests = [...new Map(eventsOfKind(events, "request").map((request) => [request.id, request])).values()];
  const spent = eventsOfKind(events, "spent");
  const refusals = eventsOfKind(events, "refused");
  const costs = spent.flatMap(({ costUsd }) => costUsd ?? []);
  return {
    thread: threadId === undefined ? undefined : { id: threadId },
    answer: eventsOfKind(events, "finished").at(-1)?.answer ?? eventsOfKind(events, "text").at(-1)?.text ?? "",
    messages: messagesOf(events),
    // A turn that was cut short has no account, and its requests are all there is to go by.
    spending: byModel(spent.length > 0 ? spent : requests),
    requests: requests.filter(({ isMain }) => isMain).map(({ model, usage }) => ({ model, usage })),
    costUsd: costs.length > 0 ? costs.reduce((sum, cost) => sum + cost) : undefined,
    refusal: refusals.find(({ isEdit }) => isEdit) ?? refusals[0],
    raw,
  };
};
