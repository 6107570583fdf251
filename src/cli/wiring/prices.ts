import * as Effect from "effect/Effect";
import { parseJsonObject } from "../../adapters/node/json-file.ts";
import { loadPriceOverrides } from "../../adapters/prices/price-file.ts";
import type { PriceOverrides } from "../../core/domain/prices.ts";
import type { Store } from "../../ports/store.ts";
import { badInput, type Failure } from "../failure.ts";

/** The user's own prices, for `costOf`. A bad file ends the command as bad input. */
export const loadPrices: Effect.Effect<PriceOverrides, Failure, Store> = Effect.mapError(
  loadPriceOverrides(parseJsonObject),
  ({ message }) => badInput(message),
);
