import * as Data from "effect/Data";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as v from "valibot";
import { Count } from "../../core/domain/decode.ts";
import { failOpen } from "../../core/domain/fail-open.ts";
import { modelKeyOf, type PriceOverrides } from "../../core/domain/prices.ts";
import { STATE } from "../../core/domain/state-folder.ts";
import { Store } from "../../ports/store.ts";

export const PRICE_FILE = STATE.prices;

const A_RATE = "must be dollars per million tokens, as a number of 0 or more";
const Rate = v.pipe(v.number(A_RATE), v.minValue(0, A_RATE), v.maxValue(Number.MAX_VALUE, A_RATE));
const OptionalRate = v.exactOptional(Rate);
const rates = {
  input: Rate,
  output: Rate,
  cacheRead: OptionalRate,
  cacheWrite: OptionalRate,
  cacheWriteHour: OptionalRate,
};

const faultOf = ({ expected, received }: v.StrictObjectIssue): string => {
  if (expected === "never") return "is unexpected";
  return received === "undefined" ? "is missing" : 'must be rates such as {"input": 4, "output": 20}';
};

/** A misspelt rate is refused: left out, it would price the cache wrongly without a word. */
const Above = v.strictObject({ ...rates, tokens: Count }, faultOf);
const Prices = v.record(v.string(), v.strictObject({ ...rates, above: v.exactOptional(Above) }, faultOf));

class PriceFileError extends Data.TaggedError("PriceFileError")<{ readonly message: string }> {}

const overridesOf = (given: unknown): Either.Either<PriceOverrides, string> => {
  const { success, output, issues } = v.safeParse(Prices, given);
  return success
    ? Either.right(new Map(Object.entries(output).map(([model, price]) => [modelKeyOf(model), price])))
    : Either.left(
        issues.map(({ path = [], message }) => `${path.map(({ key }) => key).join(": ")} ${message}`).join("; "),
      );
};

/** The user's own prices, from the state folder, for the plugin and the CLI alike. A bad file is never half used. */
export const loadPriceOverrides = (
  parse: (text: string) => Either.Either<unknown, string>,
): Effect.Effect<PriceOverrides, PriceFileError, Store> =>
  Effect.gen(function* () {
    const store = yield* Store;
    const text = yield* failOpen("using the built-in prices", Effect.succeed(undefined))(store.get(PRICE_FILE));
    if (text === undefined) return new Map();
    const path = yield* Effect.orDie(store.pathOf(PRICE_FILE));
    return yield* Effect.mapError(
      Either.flatMap(parse(text), overridesOf),
      (why) => new PriceFileError({ message: `${path}: ${why}` }),
    );
  });
