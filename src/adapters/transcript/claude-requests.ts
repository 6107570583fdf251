import * as v from "valibot";
import type { Prefix } from "../../core/domain/transcript-event.ts";
import { Fields, type RowReader, rowOf, Text } from "./rows.ts";

const Shape = v.object({
  system: v.optional(v.union([v.string(), v.array(Fields)]), []),
  tools: v.optional(v.array(Fields), []),
});
const ShapeRow = v.object({ shapeHash: v.string(), shape: Shape });

/** A request's messages are the first `keep` of the request `base`, then `tail`. */
const RequestRow = v.object({
  id: v.string(),
  shapeHash: Text,
  base: Text,
  keep: v.nullish(v.number()),
  tail: v.nullish(v.array(v.unknown())),
});

/** Reads the rows in which Claude Code logs its requests. */
export const makeRequestReaders = (): Readonly<Record<string, RowReader>> => {
  const prefixes = new Map<unknown, Prefix>();
  let last = { id: "", messages: 0 };
  return {
    "api-request-shape": rowOf(ShapeRow, ({ shapeHash, shape }) => {
      prefixes.set(shapeHash, shape);
      return [];
    }),
    "api-request": rowOf(RequestRow, ({ id, shapeHash, base, keep, tail }) => {
      const kept = keep ?? 0;
      const changedMessage = base === last.id && kept < last.messages ? kept + 1 : undefined;
      last = { id, messages: kept + (tail?.length ?? 0) };
      return [{ kind: "request", prefix: prefixes.get(shapeHash), changedMessage }];
    }),
  };
};
