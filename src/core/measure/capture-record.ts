import * as Schema from "effect/Schema";
import { schemaOf } from "../domain/schema-of.ts";
import { Usage } from "../domain/usage.ts";
import { CacheBreak } from "./cache-break.ts";
import { Part } from "./parts.ts";

export const CAPTURE_VERSION = 1;

/** What a capture says of one request. Its sizes were taken before secrets were removed from the stored body. */
export const CaptureRecord = Schema.Struct({
  version: Schema.Literal(CAPTURE_VERSION),
  /** Its place in the capture, from 1, by when it was sent. */
  number: Schema.Int,
  time: Schema.String,
  model: Schema.String,
  /** Absent when no reply came. */
  status: Schema.optional(Schema.Int),
  usage: Schema.optional(schemaOf(Usage)),
  parts: Schema.Array(Part),
  cacheBreak: Schema.optional(CacheBreak),
});
export type CaptureRecord = typeof CaptureRecord.Type;
