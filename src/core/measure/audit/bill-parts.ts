import { type Spend, shareOf, spendOf } from "../../domain/cache-model.ts";
import type { PriceOverrides } from "../../domain/prices.ts";
import type { ApiReply } from "../../domain/transcript-event.ts";
import { countsOf, NO_USAGE } from "../../domain/usage.ts";
import { addTo, type Split } from "./context.ts";

const OUTPUT = "output";
const REWRITES = "cache rewrites";
const BESIDE = { turn: OUTPUT, compaction: "compactions", "side-call": "side calls" };

/** Largest first. The shares add up to the whole cost. */
export type BillPartsReport = ReadonlyArray<{ readonly name: string; readonly share: number }>;

export interface BillParts {
  readonly request: (reply: ApiReply, split: Split) => void;
  /** Takes what was billed outside the first row of a turn's request. */
  readonly beside: (reply: ApiReply, spend: Spend) => void;
  readonly report: () => BillPartsReport;
}

/**
 * A part pays the cache's price in each request that carries it, and the full price once, as it comes in. Whatever else
 * was paid in full is a rewrite.
 */
export const makeBillParts = (overrides: PriceOverrides): BillParts => {
  const weights = new Map<string, number>();
  return {
    request: ({ model, at, usage, hourCacheWrite }, { parts, added }) => {
      const { totalInput, uncachedInput } = countsOf(usage);
      const [all = 0, input = 0, cached = 0] = [
        usage,
        { ...usage, output: 0 },
        { ...NO_USAGE, cacheRead: totalInput },
      ].map((counts) => spendOf(model, counts, { overrides, at, hourCacheWrite }).weight);
      const addedTokens = added.reduce((sum, { tokens }) => sum + tokens, 0);
      const perNewToken = (input - cached) / Math.max(1, uncachedInput, addedTokens);
      for (const [part, tokens] of parts) addTo(weights, part, (cached * tokens) / Math.max(1, totalInput));
      for (const { part, tokens } of added) addTo(weights, part, perNewToken * tokens);
      addTo(weights, REWRITES, input - cached - perNewToken * addedTokens);
      addTo(weights, OUTPUT, all - input);
    },
    beside: ({ purpose }, { weight }) => addTo(weights, BESIDE[purpose], weight),
    report: () => {
      const whole = [...weights.values()].reduce((sum, weight) => sum + weight, 0);
      return [...weights]
        .map(([name, weight]) => ({ name, share: shareOf(weight, whole) }))
        .filter(({ share }) => share > 0)
        .sort((a, b) => b.share - a.share);
    },
  };
};
