import { PUBLISHED_PRICES } from "./published.ts";
import type { Price, PriceRow } from "./rates.ts";

/** The release day of the pinned @pydantic/genai-prices. Move it with that version. */
export const PRICES_DATE = "2026-10-15";

/**
 * Claude Code's default models are newer than the published table. These are the list prices that the pinned Claude
 * Code charges for them in its own cost report, and a test on the real binary holds them to it.
 */
const NEWER: Readonly<Record<string, Price>> = {
  "claude-opus-5-6": { input: 4, output: 20, cacheRead: 0.2, cacheWrite: 5, cacheWriteHour: 8 },
  "claude-sonnet-5-6": { input: 2, output: 10, cacheRead: 0.1, cacheWrite: 2.5, cacheWriteHour: 4 },
  "claude-fable-5-2": { input: 8, output: 40, cacheRead: 0.2, cacheWrite: 10, cacheWriteHour: 16 },
};

/** The first row that matches a model holds its prices. */
export const PRICE_TABLE: ReadonlyArray<PriceRow> = [
  ...PUBLISHED_PRICES,
  ...Object.entries(NEWER).map(([id, price]) => ({ ids: `^${id}(?:[-@]\\d{8})?$`, periods: [{ price }] })),
];
