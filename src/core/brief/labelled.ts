import * as Either from "effect/Either";
import * as ParseResult from "effect/ParseResult";
import * as Schema from "effect/Schema";
import { ROUTES } from "./triage.ts";

const Texts = Schema.optionalWith(Schema.Array(Schema.String), { default: () => [] });

const Case = Schema.Struct({
  prompt: Schema.String,
  /** Every acceptable route. */
  routes: Schema.NonEmptyArray(
    Schema.Literal(...ROUTES).annotations({
      message: () => ({ message: `Expected one of ${ROUTES.join(", ")}`, override: true }),
    }),
  ),
  /** Each must occur within one of the brief's pins. */
  pins: Texts,
  history: Texts,
  /** Rewordings that lose something, and so must be refused. */
  unsafeRewrites: Texts,
});
export type LabelledCase = typeof Case.Type;

const LabelledFile = Schema.Struct({ cases: Schema.Array(Case) });

/** The cases of a labelled file, or what is wrong with the first bad one. */
export const labelledCasesOf = (file: unknown): Either.Either<ReadonlyArray<LabelledCase>, string> =>
  Either.mapBoth(Schema.decodeUnknownEither(LabelledFile)(file), {
    onRight: ({ cases }) => cases,
    onLeft: (error) => {
      const [{ path = [], message = "" } = {}] = ParseResult.ArrayFormatter.formatErrorSync(error);
      const [, index, field = "it"] = path;
      return typeof index === "number"
        ? `case ${index + 1}, ${String(field)}: ${message}`
        : 'it needs a list named "cases"';
    },
  });
