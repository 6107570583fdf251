import * as Either from "effect/Either";
import * as ParseResult from "effect/ParseResult";
import * as Schema from "effect/Schema";
import type { TranscriptEvent } from "../../core/domain/transcript-event.ts";

export type Events = ReadonlyArray<TranscriptEvent>;

/** Turns one row of a file into events, or gives `undefined` for a row that it does not know. */
export type RowReader = (row: unknown) => Events | undefined;

export const Fields = Schema.Record({ key: Schema.String, value: Schema.Unknown });

export const maybe = <A, I>(schema: Schema.Schema<A, I>): Schema.optional<Schema.NullOr<Schema.Schema<A, I>>> =>
  Schema.optional(Schema.NullOr(schema));

export const Text = maybe(Schema.String);
export const Flag = maybe(Schema.Boolean);

/** An ISO time, as milliseconds. */
export const Timestamp = Schema.transform(Schema.String, Schema.Finite, {
  decode: (text) => Date.parse(text),
  encode: (ms) => new Date(ms).toISOString(),
});

/** Gives the value if it has the schema's shape. Schema's own decoder would take a stack trace at each miss. */
export const decoderOf = <A, I>(schema: Schema.Schema<A, I>): ((value: unknown) => A | undefined) => {
  const decode = ParseResult.decodeUnknownEither(schema);
  return (value) => Either.getOrUndefined(decode(value));
};

export const rowOf = <A, I>(schema: Schema.Schema<A, I>, eventsOf: (row: A) => Events | undefined): RowReader => {
  const decode = decoderOf(schema);
  return (row) => {
    const decoded = decode(row);
    return decoded === undefined ? undefined : eventsOf(decoded);
  };
};

/** Picks a reader by the row's `type`. The types in `ignored` are known, and say nothing that is used here. */
export const byType = (readers: Readonly<Record<string, RowReader>>, ignored: ReadonlyArray<string>): RowReader => {
  const known = new Map<unknown, RowReader>([
    ...ignored.map((type) => [type, () => []] as const),
    ...Object.entries(readers),
  ]);
  return (row) => known.get((row as { type?: unknown } | null)?.type)?.(row);
};

const Piece = Schema.Struct({ type: Schema.String, text: Text });

/** Both hosts write content as a text, or as a list of texts and images. */
export const Content = Schema.Union(Schema.String, Schema.Array(Piece));

export const contentOf = (content: typeof Content.Type): { readonly text: string; readonly images: number } =>
  typeof content === "string"
    ? { text: content, images: 0 }
    : {
        text: content.flatMap(({ text }) => text ?? []).join("\n"),
        images: content.filter(({ type }) => /image|document/.test(type)).length,
      };
