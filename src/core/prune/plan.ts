import { costOf, type Pricing } from "../domain/prices.ts";
import type { PruneMode } from "../domain/settings/prune.ts";
import type { AgentName } from "../domain/transcript-event.ts";
import { NO_USAGE } from "../domain/usage.ts";
import type { Batch, History } from "./history.ts";
import { cutOf, fileNameOf } from "./pointer.ts";
import { type Stale, staleOf } from "./stale.ts";

export const COLD_FROM_TOKENS = 50_000;
const WARM_FROM_TOKENS = { safe: { claude: 200_000, codex: 100_000 }, max: { claude: 60_000, codex: 60_000 } };

/** A batch costs the model its thinking, which a few pointers are not worth. */
export const MIN_BATCH_CHARS = 8000;

/** The usual prices against a fresh token, for a model that has none of its own. */
const USUAL = { read: 0.1, write: 1.25 };

/** A request that is about to leave. */
export interface Situation {
  readonly agent: AgentName;
  readonly mode: PruneMode;
  readonly model: string;
  /** The whole request's size, with the batches so far applied. */
  readonly tokens: number;
  /** The history will be written to the cache anew, whether it is pruned or not. */
  readonly isCold: boolean;
  readonly isHourCache?: boolean | undefined;
  readonly pricing?: Pick<Pricing, "overrides" | "at"> | undefined;
}

export interface Plan extends Stale {
  readonly after: string;
  readonly cache: "cold" | "warm";
}

/** The size from which a request may get a batch. */
export const fromTokensOf = ({ agent, mode, isCold }: Pick<Situation, "agent" | "mode" | "isCold">): number => {
  if (mode === "off") return Number.POSITIVE_INFINITY;
  return isCold ? COLD_FROM_TOKENS : WARM_FROM_TOKENS[mode][agent];
};

/** Rent or buy: whether the cache reads paid for stale text have reached what the rewrite costs over a read. */
const hasPaid = ({ carriedChars, leftChars }: Stale, { model, tokens, isHourCache, pricing }: Situation): boolean => {
  const read = costOf(model, { ...NO_USAGE, cacheRead: tokens }, pricing);
  const hourCacheWrite = isHourCache ? tokens : 0;
  const write = costOf(model, { ...NO_USAGE, cacheWrite: tokens }, { ...pricing, hourCacheWrite });
  const rates = read === "unpriced" || write === "unpriced" ? USUAL : { read, write };
  return carriedChars * rates.read >= leftChars * (rates.write - rates.read);
};

/**
 * The batch to make now, if one is due. `batches` are those in force, oldest first. It takes no time below the size
 * for a batch, and a few passes over the pieces, never over their text, above it.
 */
export const planOf = (history: History, batches: ReadonlyArray<Batch>, situation: Situation): Plan | undefined => {
  if (situation.tokens < fromTokensOf(situation)) return undefined;
  const after = history.findLast(({ kind }) => kind === "reply")?.id;
  // A request that is sent again gets the batch that it had.
  if (after === undefined || after === batches.at(-1)?.after) return undefined;
  const stale = staleOf(history, batches);
  if (stale.pieces.length === 0 || stale.savedChars < MIN_BATCH_CHARS) return undefined;
  if (!situation.isCold && !hasPaid(stale, situation)) return undefined;
  return { ...stale, after, cache: situation.isCold ? "cold" : "warm" };
};

/** The plan's batch, if every piece were saved in `folder`. */
export const batchOf = ({ after, keptResults, pieces }: Plan, folder: string): Batch => ({
  after,
  keptResults,
  cuts: pieces.map((piece) => cutOf(piece, piece.wholeAt ?? `${folder}/${fileNameOf(piece)}`)),
});
