import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { failOpen } from "../../core/domain/fail-open.ts";
import type { PriceOverrides } from "../../core/domain/prices.ts";
import { Store } from "../../ports/store.ts";
import { overridesOf, PRICE_FILE } from "../prices/price-file.ts";
import { parseJsonObject } from "./json.ts";

/** The user's prices as the file has them now, or what is wrong with it. */
export const readPrices: Effect.Effect<PriceOverrides, Error, Store> = Effect.gen(function* () {
  const store = yield* Store;
  const text = yield* failOpen("using the built-in prices", Effect.succeed(undefined))(store.get(PRICE_FILE));
  if (text === undefined) return new Map();
  const path = yield* store.pathOf(PRICE_FILE);
  return yield* Either.mapLeft(
    Either.flatMap(parseJsonObject(text), overridesOf),
    (why) => new Error(`${path}: ${why}`),
  );
});

let known: PriceOverrides | undefined;

/** The user's prices, read once until they are forgotten. */
export const userPrices: Effect.Effect<PriceOverrides, never, Store> = Effect.gen(function* () {
  known ??= yield* failOpen("using the built-in prices", Effect.succeed<PriceOverrides>(new Map()))(readPrices);
  return known;
});

/** At a turn's end, so that a price which the user adds counts from the next. */
export const forgetPrices: Effect.Effect<void> = Effect.sync(() => {
  known = undefined;
});
