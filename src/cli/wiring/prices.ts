import * as Effect from "effect/Effect";
import { readStateFile } from "../../adapters/node/state-file.ts";
import { overridesOf, PRICE_FILE } from "../../adapters/prices/price-file.ts";
import type { PriceOverrides } from "../../core/domain/prices.ts";
import type { Store } from "../../ports/store.ts";
import { badInput, type Failure } from "../failure.ts";

/** The user's own prices, for `costOf`. A bad file ends the command as bad input. */
export const loadPrices: Effect.Effect<PriceOverrides, Failure, Store> = Effect.mapError(
  readStateFile(PRICE_FILE, overridesOf),
  badInput,
);
