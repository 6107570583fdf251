import * as Data from "effect/Data";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as ParseResult from "effect/ParseResult";
import * as Schema from "effect/Schema";
import { failOpen } from "../../core/domain/fail-open.ts";
import { modelKeyOf, type PriceOverrides } from "../../core/domain/prices.ts";
import { STATE } from "../../core/domain/state-folder.ts";
import { Store } from "../../ports/store.ts";
import { parseJsonObject } from "../node/json-file.ts";

export const PRICE_FILE = STATE.prices;

const message = (): string => "must be dollars per million tokens, as a number of 0 or more";
const Rate = Schema.Number.annotations({ message }).pipe(Schema.between(0, Number.MAX_VALUE, { message }));
const OptionalRate = Schema.optionalWith(Rate, { exact: true });
const rates = {
  input: Rate,
  output: Rate,
  cacheRead: OptionalRate,
  cacheWrite: OptionalRate,
  cacheWriteHour: OptionalRate,
};
const Above = Schema.Struct({ ...rates, tokens: Schema.NonNegativeInt });
const Prices = Schema.Record({
  key: Schema.String,
  value: Schema.Struct({ ...rates, above: Schema.optionalWith(Above, { exact: true }) }).annotations({
    description: 'rates such as {"input": 4, "output": 20}',
  }),
});

class PriceFileError extends Data.TaggedError("PriceFileError")<{ readonly message: string }> {}

/** A misspelt rate is refused: left out, it would price the cache wrongly without a word. */
const overridesOf = (given: unknown): Either.Either<PriceOverrides, string> =>
  Either.mapBoth(Schema.decodeUnknownEither(Prices, { onExcessProperty: "error" })(given), {
    onRight: (prices) => new Map(Object.entries(prices).map(([model, price]) => [modelKeyOf(model), price])),
    onLeft: (error) =>
      ParseResult.ArrayFormatter.formatErrorSync(error)
        .map((issue) => `${issue.path.join(": ")} ${issue.message}`)
        .join("; "),
  });

/** The user's own prices, from the state folder, for the plugin and the CLI alike. A bad file is never half used. */
export const loadPriceOverrides: Effect.Effect<PriceOverrides, PriceFileError, Store> = Effect.gen(function* () {
  const store = yield* Store;
  const text = yield* failOpen("using the built-in prices", Effect.succeed(undefined))(store.get(PRICE_FILE));
  if (text === undefined) return new Map();
  const path = yield* Effect.orDie(store.pathOf(PRICE_FILE));
  return yield* Effect.mapError(
    Either.flatMap(parseJsonObject(text), overridesOf),
    (why) => new PriceFileError({ message: `${path}: ${why}` }),
  );
});
