import * as v from "valibot";
import { jsonOfLine } from "./json-line.ts";

/** A whole number from 0. */
export const Count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

export const listOf = <In, Out>(
  item: v.GenericSchema<In, Out>,
): v.GenericSchema<ReadonlyArray<In>, ReadonlyArray<Out>> => v.array(item);

export const Texts = listOf(v.string());

/** The value as the shape reads it, without unknown keys, or `undefined` if it has another shape. */
export const decodedOf = <A>(shape: v.GenericSchema<unknown, A>, value: unknown): A | undefined => {
  const result = v.safeParse(shape, value, { abortEarly: true });
  return result.success ? result.output : undefined;
};

/** The same for a JSON text. One that is torn has no shape. */
export const decodedJsonOf = <A>(shape: v.GenericSchema<unknown, A>, text: string): A | undefined =>
  decodedOf(shape, jsonOfLine(text));
