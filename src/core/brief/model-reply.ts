import * as v from "valibot";
import { decodedJsonOf, listOf } from "../domain/decode.ts";
import { ROUTES } from "./triage.ts";

const Trimmed = v.pipe(v.string(), v.trim());
const Text = v.nullish(Trimmed, "");
const List = v.nullish(listOf(Trimmed), []);

/** Only the route is required of a reply, since a CLI or a compatible server may ignore the schema. */
const Opinion = v.object({
  route: v.picklist(ROUTES),
  intent: Text,
  scope: Text,
  files: List,
  constraints: List,
  question: Text,
  answer: Text,
  rewrite: Text,
});
export type Opinion = v.InferOutput<typeof Opinion>;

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
  decodedJsonOf(Opinion, reply.slice(reply.indexOf("{"), reply.lastIndexOf("}") + 1));
