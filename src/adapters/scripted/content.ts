import * as Schema from "effect/Schema";

/** An object of which a dialect reads a few fields and keeps the rest as sent. */
export const Block = Schema.Record({ key: Schema.String, value: Schema.Unknown });
export type Block = typeof Block.Type;

/** Every API takes a message's content as one text or as a list of blocks. */
export const Content = Schema.Union(Schema.String, Schema.Array(Block));

export const blocksOf = (content: unknown): ReadonlyArray<Block> =>
  Array.isArray(content) ? content : [{ type: "text", text: content ?? "" }];

export const textOf = (content: unknown): string =>
  blocksOf(content)
    .map((block) => (typeof block.text === "string" ? block.text : JSON.stringify(block)))
    .join("\n");
