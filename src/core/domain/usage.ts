import * as v from "valibot";
import { Count } from "./decode.ts";

/** Four disjoint token counts. Adapters normalise to this; usage that a provider left out is `undefined`, not zero. */
export const Usage = v.object({ fresh: Count, cacheWrite: Count, cacheRead: Count, output: Count });
export type Usage = v.InferOutput<typeof Usage>;

export const NO_USAGE: Usage = { fresh: 0, cacheWrite: 0, cacheRead: 0, output: 0 };

export const addUsage = (a: Usage, b: Usage): Usage => ({
  fresh: a.fresh + b.fresh,
  cacheWrite: a.cacheWrite + b.cacheWrite,
  cacheRead: a.cacheRead + b.cacheRead,
  output: a.output + b.output,
});

/** What is left of `whole` without `part`, or `undefined` where it cannot have held it. */
export const subtractUsage = (whole: Usage, part: Usage): Usage | undefined => {
  const rest = {
    fresh: whole.fresh - part.fresh,
    cacheWrite: whole.cacheWrite - part.cacheWrite,
    cacheRead: whole.cacheRead - part.cacheRead,
    output: whole.output - part.output,
  };
  return Object.values(rest).some((count) => count < 0) ? undefined : rest;
};

/** Usage as every report shows it: total and uncached input are two figures, and uncached includes cache writes. */
export interface TokenCounts {
  readonly totalInput: number;
  readonly cachedInput: number;
  readonly uncachedInput: number;
  readonly output: number;
}

export const countsOf = (usage: Usage): TokenCounts => ({
  totalInput: usage.fresh + usage.cacheWrite + usage.cacheRead,
  cachedInput: usage.cacheRead,
  uncachedInput: usage.fresh + usage.cacheWrite,
  output: usage.output,
});
