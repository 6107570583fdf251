import * as Either from "effect/Either";
import * as Schema from "effect/Schema";
import { ROUTES } from "./route.ts";

const Text = Schema.optionalWith(Schema.Trim, { default: () => "", nullable: true });
const Texts = Schema.optionalWith(Schema.Array(Schema.Trim), { default: () => [], nullable: true });

/** Only the route is required of a reply, since a CLI or a compatible server may ignore the schema. */
const Opinion = Schema.Struct({
  route: Schema.Literal(...ROUTES),
  intent: Text,
  scope: Text,
  files: Texts,
  constraints: Texts,
  question: Text,
  answer: Text,
  rewrite: Text,
});
export type Opinion = typeof Opinion.Type;

const text = { type: "string" };
const texts = { type: "array", items: text };
const properties: Record<keyof Opinion, unknown> = {
  route: { type: "string", enum: ROUTES },
  intent: text,
  scope: text,
  files: texts,
  constraints: texts,
  question: text,
  answer: text,
  rewrite: text,
};

/** Written by hand: structured output takes no optional fields, which the derived schema would have. */
export const OPINION_SCHEMA = {
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
};

/** The reply's one object, with any fence or sentence around it ignored. */
export const opinionOf = (reply: string): Opinion | undefined =>
  Either.getOrUndefined(
    Schema.decodeUnknownEither(Schema.parseJson(Opinion))(reply.slice(reply.indexOf("{"), reply.lastIndexOf("}") + 1)),
  );
