import { constants, gunzipSync } from "node:zlib";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { createParser } from "eventsource-parser";
import { jsonOfLine } from "../../core/domain/json-line.ts";
import { schemaOf } from "../../core/domain/schema-of.ts";
import type { Usage } from "../../core/domain/usage.ts";
import { AnthropicUsage, usageOfAnthropic } from "../wire/anthropic-usage.ts";
import { watchForEnding } from "../wire/responses-ending.ts";
import { type Copy, MAX_BODY_BYTES } from "./passing.ts";

/** A body as text, or "" when it cannot be read. A reply that was cut short gives its start. */
export const textOf = ({ headers, body = Buffer.alloc(0) }: Copy): string => {
  const options = { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: MAX_BODY_BYTES };
  try {
    return (headers["content-encoding"] === "gzip" ? gunzipSync(body, options) : body).toString();
  } catch {
    return "";
  }
};

const Counted = Schema.Struct({ usage: schemaOf(AnthropicUsage) });
const countedOf = Schema.decodeUnknownOption(Schema.Union(Counted, Schema.Struct({ message: Counted })));

/** What a reply reported. In a stream the counts come at the start, and each later one replaces the one before. */
export const usageOf = (reply: Copy): Usage | undefined => {
  const payloads: Array<string> = [];
  if (reply.headers["content-type"]?.includes("event-stream")) {
    createParser({ onEvent: ({ data }) => payloads.push(data) }).feed(textOf(reply));
  } else payloads.push(textOf(reply));
  const counts = payloads
    .filter((payload) => payload.includes('"usage"'))
    .flatMap((payload) => Option.toArray(countedOf(jsonOfLine(payload))))
    .flatMap((counted) => Object.entries(("message" in counted ? counted.message : counted).usage))
    .filter(([, count]) => count !== null);
  return counts.length > 0 ? usageOfAnthropic(Object.fromEntries(counts)) : undefined;
};

/** The same for a streamed reply of the Responses API, which counts once, at its end. */
export const responsesUsageOf = (reply: Copy): Usage | undefined => {
  let usage: Usage | undefined;
  watchForEnding((ending) => {
    usage = ending.usage;
  })(Buffer.from(textOf(reply)));
  return usage;
};
