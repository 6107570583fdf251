import * as v from "valibot";
import { decodedOf } from "../../core/domain/decode.ts";
import type { TranscriptEvent } from "../../core/domain/transcript-event.ts";

export type Events = ReadonlyArray<TranscriptEvent>;

/** Turns one row of a file into events, or gives `undefined` for a row that it does not know. */
export type RowReader = (row: unknown) => Events | undefined;

export const Fields = v.record(v.string(), v.unknown());

export const Text = v.nullish(v.string());
export const Flag = v.nullish(v.boolean());

/** An ISO time, as milliseconds. */
export const Timestamp = v.pipe(v.string(), v.transform(Date.parse), v.finite());

export const rowOf =
  <A>(shape: v.GenericSchema<unknown, A>, eventsOf: (row: A) => Events | undefined): RowReader =>
  (row) => {
    const decoded = decodedOf(shape, row);
    return decoded === undefined ? undefined : eventsOf(decoded);
  };

/** Picks a reader by the row's `type`. The types in `ignored` are known, and say nothing that is used here. */
export const byType = (readers: Readonly<Record<string, RowReader>>, ignored: ReadonlyArray<string>): RowReader => {
  const known = new Map<unknown, RowReader>([
    ...ignored.map((type) => [type, () => []] as const),
    ...Object.entries(readers),
  ]);
  return (row) => known.get((row as { type?: unknown } | null)?.type)?.(row);
};

const Piece = v.object({ type: v.string(), text: Text });

/** Both hosts write content as a text, or as a list of texts and images. */
export const Content = v.union([v.string(), v.array(Piece)]);

export const contentOf = (
  content: v.InferOutput<typeof Content>,
): { readonly text: string; readonly images: number } =>
  typeof content === "string"
    ? { text: content, images: 0 }
    : {
        text: content.flatMap(({ text }) => text ?? []).join("\n"),
        images: content.filter(({ type }) => /image|document/.test(type)).length,
      };
