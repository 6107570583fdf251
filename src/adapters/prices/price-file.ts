import * as Either from "effect/Either";
import * as v from "valibot";
import { Count } from "../../core/domain/decode.ts";
import { modelKeyOf, type PriceOverrides } from "../../core/domain/prices.ts";
import { STATE } from "../../core/domain/state-folder.ts";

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

/** The prices in the user's file, or what is wrong with them. A bad file is never half used. */
export const overridesOf = (given: unknown): Either.Either<PriceOverrides, string> => {
  const { success, output, issues } = v.safeParse(Prices, given);
  return success
    ? Either.right(new Map(Object.entries(output).map(([model, price]) => [modelKeyOf(model), price])))
    : Either.left(
        issues.map(({ path = [], message }) => `${path.map(({ key }) => key).join(": ")} ${message}`).join("; "),
      );
};
