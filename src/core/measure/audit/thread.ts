import { sizeOf } from "../../domain/bill.ts";
import type { ApiReply, ApiRequest, ToolResult, TranscriptEvent } from "../../domain/transcript-event.ts";
import { countsOf } from "../../domain/usage.ts";
import { recapOf } from "../../readers/history/recap.ts";
import { cacheMissOf, type Step } from "./cache-miss.ts";
import { CONVERSATION, makeContext, type Parts, REMINDERS, tokensOfBlock } from "./context.ts";
import type { Findings } from "./findings.ts";
import type { Origin, Totals } from "./totals.ts";

export interface Books {
  readonly totals: Totals;
  readonly findings: Findings;
  /** The start of the thread that this one continues, if it continues one. */
  readonly parentStart: number | undefined;
  /** Takes what one counted request was made of. */
  readonly carry: (parts: Parts, isThreadsFirst: boolean) => void;
}

export interface ThreadAudit {
  readonly take: (event: TranscriptEvent) => void;
  readonly end: () => void;
}

/** Follows one thread. What a fork copied from its parent shapes the fork's context, but is found only once. */
export const auditThread = (origin: Origin, { totals, findings, carry, parentStart }: Books): ThreadAudit => {
  const context = makeContext(parentStart);
  /** What each read gave last, while that is still in the context. */
  const reads = new Map<string, string>();
  /** A result counts when a request has carried it. */
  let unsent: Array<ToolResult> = [];
  const early: Array<ToolResult> = [];
  let request: ApiRequest | undefined;
  let last: (Step & { readonly isNew: boolean }) | undefined;
  /** Whether the next request should find the last one in the cache. */
  let isContinued = false;
  let isKeptAnHour = false;
  let hasCounted = false;
  let turn = { hasWorked: false, closing: "" };

  const endTurn = (): void => {
    const recap = turn.hasWorked && last?.isNew && !origin.isSubagent ? recapOf(turn.closing) : undefined;
    if (recap !== undefined) findings.recap(recap.length);
    turn = { hasWorked: false, closing: "" };
  };

  const send = (result: ToolResult, isNew: boolean): void => {
    if (isNew) findings.output(result, origin);
    const { readPath, call, runs, text, images } = result;
    if (readPath === undefined || images > 0) return;
    const key = runs[0]?.command ?? `${readPath} ${call.input.offset} ${call.input.limit}`;
    const content = runs[0]?.output ?? text;
    if (isNew && reads.get(key) === content) findings.repeatRead(readPath, text.length);
    reads.set(key, content);
  };

  const takeResult = (result: ToolResult): void => {
    unsent.push(result);
    context.add(`${result.call.tool} results`, tokensOfBlock(result.text.length, result.images));
  };

  const takeReply = (reply: ApiReply): void => {
    // The host zeroes the usage of a reply that it keeps through a compaction.
    if (sizeOf(reply.usage) === 0) return;
    const isNew = totals.count(reply, origin);
    if (reply.purpose !== "turn") return;
    // A reply has a row for each block, and its output can grow from one to the next.
    if (last?.reply.id === reply.id) {
      context.add(CONVERSATION, Math.max(0, reply.usage.output - last.reply.usage.output));
      last = { ...last, reply };
      return;
    }
    const step = { reply, request, isNew };
    const parts = context.split(countsOf(reply.usage).totalInput);
    const miss = last && isContinued && isNew ? cacheMissOf(last, step, isKeptAnHour) : undefined;
    if (miss) findings.cacheBreak(miss);
    if (isNew) carry(parts, !hasCounted);
    // Results that come before any reply were copied from a parent.
    for (const result of unsent) send(result, isNew && last !== undefined);
    context.add(CONVERSATION, reply.usage.output + tokensOfBlock(0));
    unsent = [];
    early.splice(0).forEach(takeResult);
    request = undefined;
    last = step;
    isContinued = true;
    hasCounted ||= isNew;
    isKeptAnHour ||= !!reply.hourCacheWrite;
  };

  const forget = (): void => {
    reads.clear();
    isContinued = false;
  };

  const take = (event: TranscriptEvent): void => {
    switch (event.kind) {
      case "reply":
        takeReply(event);
        break;
      case "request":
        request = event;
        break;
      case "text":
        if (event.role === "assistant") turn.closing = event.text;
        else {
          endTurn();
          context.add(CONVERSATION, tokensOfBlock(event.text.length, event.images));
        }
        break;
      case "tool-call":
        turn = { hasWorked: true, closing: "" };
        break;
      case "tool-result":
        if (event.isAheadOfReply) early.push(event);
        else takeResult(event);
        break;
      case "host-text":
        // The host can begin a turn too, as when a subagent reports back.
        if (turn.closing !== "") endTurn();
        context.add(REMINDERS, tokensOfBlock(event.chars));
        break;
      case "summary":
        context.add(CONVERSATION, tokensOfBlock(event.text.length));
        break;
      case "compaction":
        // The compaction's own request carried them.
        for (const result of unsent.splice(0)) send(result, last?.isNew ?? false);
        context.compact();
        forget();
        break;
      case "rewind":
        forget();
        break;
    }
  };

  return { take, end: endTurn };
};
