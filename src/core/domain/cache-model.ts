import type { Rates } from "./prices/rates.ts";
import { costOf, type Pricing } from "./prices.ts";
import { countsOf, type Usage } from "./usage.ts";

/**
 * What the pinned Claude Code does to a long thread. It compacts at `atTokens`. The rest was measured on real
 * compactions: the summary's length, and what the next request holds besides the start (the summary, 20,000 tokens that
 * are kept and 17,000 that are read again).
 */
export const CLAUDE_COMPACTION = { atTokens: 360_000, summaryTokens: 5_000, leftTokens: 42_000 } as const;

/** The usual proportions. They give a model with no price its place in a share, and are never shown as dollars. */
const STAND_IN: Rates = { input: 3, cacheRead: 0.3, cacheWrite: 3.75, cacheWriteHour: 6, output: 15 };

/** A cost on which shares are taken. `usd` is the part of `weight` that has a real price. */
export interface Spend {
  readonly weight: number;
  readonly usd: number;
  /** Total input. */
  readonly tokens: number;
}

export const NO_SPEND: Spend = { weight: 0, usd: 0, tokens: 0 };

export const addSpends = (a: Spend, b: Spend, times = 1): Spend => ({
  weight: a.weight + b.weight * times,
  usd: a.usd + b.usd * times,
  tokens: a.tokens + b.tokens * times,
});

export const spendOf = (model: string, usage: Usage, pricing: Pricing): Spend => {
  const tokens = countsOf(usage).totalInput;
  const cost = costOf(model, usage, pricing);
  if (cost !== "unpriced") return { weight: cost, usd: cost, tokens };
  const weight = costOf("", usage, { ...pricing, overrides: new Map([["", STAND_IN]]) });
  return { weight: Number(weight), usd: 0, tokens };
};

/** A request as it was billed. */
export interface BilledRequest {
  readonly model: string;
  readonly at: number;
  readonly usage: Usage;
  readonly hourCacheWrite?: number | undefined;
  /** It adds up several requests. */
  readonly isSum?: boolean | undefined;
}

/** A request of another size than the one that was billed. */
export interface Resized {
  readonly input: number;
  readonly cached: number;
  readonly output?: number;
}

export interface CacheModel {
  /** Learns from each billed request how its provider bills what is not cached. */
  readonly follow: (request: BilledRequest) => void;
  /** What the request last followed would have cost at this size. At its own size, that is what it did cost. */
  readonly spendAt: (size: Resized) => Spend;
}

/** One thread's. What is not read from the cache is a write where the provider bills writes, and for as long. */
export const makeCacheModel = (overrides: Pricing["overrides"]): CacheModel => {
  let last: BilledRequest | undefined;
  let hourShare: number | undefined;
  return {
    follow: (request) => {
      last = request;
      if (request.usage.cacheWrite > 0) hourShare = (request.hourCacheWrite ?? 0) / request.usage.cacheWrite;
    },
    spendAt: ({ input, cached, output }) => {
      if (last === undefined) return NO_SPEND;
      const { model, at, usage, isSum } = last;
      const cacheRead = Math.max(0, Math.min(Math.round(cached), Math.round(input)));
      const uncached = Math.max(0, Math.round(input) - cacheRead);
      const fresh = hourShare === undefined ? uncached : Math.min(usage.fresh, uncached);
      const cacheWrite = uncached - fresh;
      const resized = { fresh, cacheWrite, cacheRead, output: output ?? usage.output };
      return spendOf(model, resized, {
        overrides,
        at,
        isSum,
        hourCacheWrite: Math.round(cacheWrite * (hourShare ?? 0)),
      });
    },
  };
};

/** As a report gives it. Nothing of nothing is none, and no share is ever minus zero. */
export const shareOf = (part: number, whole: number): number => (whole > 0 ? Number((part / whole).toFixed(4)) + 0 : 0);
