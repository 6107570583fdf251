import type { AgentName, Turn } from "../../ports/agent.ts";
import { countOf } from "../domain/count.ts";
import { callsOf } from "../domain/message.ts";
import { costOf, type PriceOverrides } from "../domain/prices.ts";
import type { MemoryPolicy } from "../domain/settings/run.ts";
import { addUsage, countsOf, NO_USAGE, type Usage } from "../domain/usage.ts";
import type { Chain, ThreadSize } from "./chain.ts";

export interface MemoryChoice {
  /** `start` opens a chain; `rotate` leaves its thread for a fresh one with the record. */
  readonly action: "start" | "resume" | "rotate";
  readonly reason: string;
}

export interface Situation {
  readonly policy: MemoryPolicy;
  readonly agent: AgentName;
  readonly chain: Chain;
  readonly recordTokens: number;
  readonly prices?: PriceOverrides | undefined;
}

/** For a model with no price: what a cache read costs on most, against fresh input. */
const USUAL_READ_SHARE = 0.1;

/** Input in units of one fresh token of this model. */
export const weightOf = (model: string, usage: Usage, overrides?: PriceOverrides): number => {
  const [cost, unit] = [
    { ...usage, output: 0 },
    { ...NO_USAGE, fresh: 1 },
  ].map((it) => costOf(model, it, { overrides, isSum: true }));
  return typeof cost === "number" && typeof unit === "number" && unit > 0
    ? cost / unit
    : usage.fresh + usage.cacheWrite + usage.cacheRead * USUAL_READ_SHARE;
};

const tokensOf = (count: number): string => countOf(Math.round(count));

/**
 * Compares the next turn both ways. Resumed, each of its requests reads the whole thread from the cache. Fresh, the first
 * pays in full for the agent's start and the record, and the rest read those. What the turn adds is the same either way.
 */
const cheaperOf = (size: ThreadSize, { recordTokens, prices }: Situation): MemoryChoice => {
  const { model, startTokens, contextTokens, requestsPerTurn } = size;
  const cold = startTokens + recordTokens;
  const resumed = weightOf(model, { ...NO_USAGE, cacheRead: requestsPerTurn * contextTokens }, prices);
  const fresh = weightOf(model, { ...NO_USAGE, cacheWrite: cold, cacheRead: (requestsPerTurn - 1) * cold }, prices);
  const isPriced = costOf(model, NO_USAGE, { overrides: prices }) !== "unpriced";
  const basis = isPriced ? `at ${model}'s cache prices` : `${model} has no price, so a cache read counts a tenth`;
  return {
    action: resumed > fresh ? "rotate" : "resume",
    reason:
      `with ${tokensOf(contextTokens)} tokens in the thread, resuming costs an estimated ${tokensOf(resumed)} ` +
      `cache-weighted tokens and a cold start ${tokensOf(fresh)} (${basis})`,
  };
};

/** Whether the next turn resumes the chain's thread, and why. */
export const choiceOf = (situation: Situation): MemoryChoice => {
  const { policy, agent, chain } = situation;
  const { thread } = chain;
  if (chain.turns.length === 0) return { action: "start", reason: "the chain is new" };
  if (thread === undefined || chain.agent !== agent) {
    return { action: "rotate", reason: `${agent} has no thread in this chain` };
  }
  if (policy === "bounded") return { action: "rotate", reason: "memory is bounded" };
  if (policy === "native") return { action: "resume", reason: "memory is native" };
  if (agent === "claude") return { action: "resume", reason: "Claude's cache carries its history" };
  return thread.size ? cheaperOf(thread.size, situation) : { action: "resume", reason: "its size is not known" };
};

/** Each request's input. Where the agent gives only a sum, it is shared out over one request a tool call, and one more. */
const inputsOf = ({ requests, spending, messages }: Turn): ReadonlyArray<number> => {
  if (requests.length > 0) return requests.map(({ usage }) => countsOf(usage).totalInput);
  const { totalInput } = countsOf(spending.reduce((sum, { usage }) => addUsage(sum, usage), NO_USAGE));
  const count = 1 + callsOf(messages).length;
  return totalInput === 0 ? [] : Array.from({ length: count }, () => Math.round(totalInput / count));
};

export interface Measuring {
  readonly before: ThreadSize | undefined;
  readonly isResumed: boolean;
  /** What the turn's prompt came to. */
  readonly sentTokens: number;
}

/** A thread's size after a turn. */
export const sizeAfter = (turn: Turn, { before, isResumed, sentTokens }: Measuring): ThreadSize | undefined => {
  const inputs = inputsOf(turn);
  const [first] = inputs;
  const model = (turn.requests.at(-1) ?? turn.spending[0])?.model;
  if (first === undefined || model === undefined) return isResumed ? before : undefined;
  return {
    model,
    startTokens: isResumed && before ? before.startTokens : Math.max(0, first - sentTokens),
    contextTokens: (inputs.at(-1) ?? first) + (turn.requests.at(-1)?.usage.output ?? 0),
    // Half of the last turn and half of those before it: one odd turn sways the forecast, and does not decide it.
    requestsPerTurn: (inputs.length + (before?.requestsPerTurn ?? inputs.length)) / 2,
  };
};
