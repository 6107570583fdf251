import { listingOf } from "./prices/bedrock.ts";
import type { Price, PriceRow } from "./prices/rates.ts";
import { PRICE_TABLE } from "./prices/table.ts";
import { countsOf, type Usage } from "./usage.ts";

/** US dollars. A model with no known price is "unpriced", never 0. */
export type Cost = number | "unpriced";

/** The user's own prices, keyed by `modelKeyOf`. They win over the table. */
export type PriceOverrides = ReadonlyMap<string, Price>;

export interface Pricing {
  readonly overrides?: PriceOverrides | undefined;
  /** When the request was made, in milliseconds. Absent, the newest price holds. */
  readonly at?: number | undefined;
  /** The part of the cache write that is kept for an hour, which costs more. */
  readonly hourCacheWrite?: number | undefined;
  /** The usage adds up several requests. A tier goes by one request's size, which a sum hides, so none is applied. */
  readonly isSum?: boolean | undefined;
}

/** Claude Code marks a long context window with a suffix, as in `claude-opus-5-5[1m]`. The model is the same. */
export const modelKeyOf = (model: string): string => model.toLowerCase().replace(/\[\w{1,8}\]$/, "");

interface Listing {
  readonly row: PriceRow | undefined;
  readonly factor: number;
}

/** A report prices many requests of few models, so each is matched against the table once. */
const listings = new Map<string, Listing>();

const lookUp = (key: string): Listing => {
  const known = listings.get(key);
  if (known) return known;
  const { listed, factor } = listingOf(key);
  const listing = { row: PRICE_TABLE.find(({ ids }) => new RegExp(ids).test(listed)), factor };
  listings.set(key, listing);
  return listing;
};

const priceOf = (model: string, { overrides, at }: Pricing): { price: Price | undefined; factor: number } => {
  const key = modelKeyOf(model);
  const own = overrides?.get(key);
  if (own) return { price: own, factor: 1 };
  const { row, factor } = lookUp(key);
  const hasBegun = (from: string | undefined): boolean => !from || at === undefined || Date.parse(from) <= at;
  return { price: row?.periods.findLast(({ from }) => hasBegun(from))?.price, factor };
};

/** The model, if it has no price. */
export const unpricedOf = (model: string | undefined, overrides: PriceOverrides | undefined): string | undefined =>
  model && priceOf(model, { overrides }).price === undefined ? model : undefined;

/** What one request costs. For a sum over several, say `isSum`. */
export const costOf = (model: string, usage: Usage, pricing: Pricing = {}): Cost => {
  const { price, factor } = priceOf(model, pricing);
  if (price === undefined) return "unpriced";
  const rates = price.above && !pricing.isSum && countsOf(usage).totalInput > price.above.tokens ? price.above : price;
  const { input, output, cacheRead = input, cacheWrite = input, cacheWriteHour = cacheWrite } = rates;
  const hourWrite = Math.min(pricing.hourCacheWrite ?? 0, usage.cacheWrite);
  const millionths =
    usage.fresh * input +
    (usage.cacheWrite - hourWrite) * cacheWrite +
    hourWrite * cacheWriteHour +
    usage.cacheRead * cacheRead +
    usage.output * output;
  return (millionths * factor) / 1e6;
};
