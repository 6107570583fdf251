import * as Schema from "effect/Schema";

/** How an edit changed a file's text: the one stretch in which the two texts differ, and where it began. */
export const Splice = Schema.Struct({ at: Schema.NonNegativeInt, removed: Schema.String, added: Schema.String });
export type Splice = typeof Splice.Type;

export const spliceOf = (before: string, after: string): Splice => {
  const shorter = Math.min(before.length, after.length);
  let [at, tail] = [0, 0];
  while (at < shorter && before[at] === after[at]) at++;
  while (at + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { at, removed: before.slice(at, before.length - tail), added: after.slice(at, after.length - tail) };
};

/** The text with the splice taken back, wherever later changes have moved it, or `undefined` if it is not there. */
export const withoutSplice = (text: string, { at, removed, added }: Splice): string | undefined => {
  const found = text.startsWith(added, at) ? at : text.indexOf(added);
  return found < 0 ? undefined : text.slice(0, found) + removed + text.slice(found + added.length);
};
