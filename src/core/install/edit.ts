import * as Either from "effect/Either";
import * as Predicate from "effect/Predicate";
import * as Schema from "effect/Schema";
import { type Document, documentOf } from "./document.ts";
import { type InstallError, refused } from "./error.ts";
import { Splice, spliceOf, withoutSplice } from "./splice.ts";

/** One value that install wants in a settings file. */
export const Edit = Schema.Struct({
  file: Schema.String,
  path: Schema.Array(Schema.String),
  value: Schema.Unknown,
  /** Present, the value is an item of the list at `path`, and a list that has to be made starts with these. */
  listStart: Schema.optional(Schema.Array(Schema.Unknown)),
});
export type Edit = typeof Edit.Type;

/** An edit with what it takes to undo it. */
export const MadeEdit = Schema.Struct({
  ...Edit.fields,
  /** The value that it replaced. */
  previous: Schema.optional(Schema.Unknown),
  /** How many keys of `path` were there before. The rest were made for it. */
  keptDepth: Schema.NonNegativeInt,
  splice: Schema.optional(Splice),
});
export type MadeEdit = typeof MadeEdit.Type;

/** As JSON with its keys in order, since a host that rewrites a file may reorder them. */
const canonicalOf = (value: unknown): string | undefined =>
  JSON.stringify(value, (_, inner) => {
    // TOML has integers of 64 bits.
    if (typeof inner === "bigint") return String(inner);
    return Predicate.isRecord(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner;
  });

export const isSame = (a: unknown, b: unknown): boolean => canonicalOf(a) === canonicalOf(b);

/** An MCP server or a hook is ours for as long as it runs our copy, whatever else the user has tuned in it. */
const identityOf = (value: unknown): unknown => {
  if (!Predicate.isRecord(value)) return value;
  return Array.isArray(value.hooks) ? value.hooks.map(identityOf) : (value.args ?? value.command ?? value);
};

const isOurs = (found: unknown, value: unknown): boolean => isSame(identityOf(found), identityOf(value));

const indexIn = (list: unknown, item: unknown): number =>
  Array.isArray(list) ? list.findIndex((it) => isOurs(it, item)) : -1;

export const isMade = (document: Document, { path, value, listStart }: Edit): boolean =>
  listStart ? indexIn(document.at(path), value) >= 0 : isOurs(document.at(path), value);

const withValue = (document: Document, edit: Edit): Either.Either<readonly [Document, MadeEdit], InstallError> => {
  const { file, path, value, listStart } = edit;
  const missing = path.findIndex((_, at) => document.at(path.slice(0, at + 1)) === undefined);
  const keptDepth = missing < 0 ? path.length : missing;
  const deepest = document.at(path.slice(0, keptDepth));
  const inTheWay = (what: string) =>
    Either.left(refused(`${file} was left alone: its ${path.slice(0, keptDepth).join(".")} is not ${what}`));

  if (missing >= 0) {
    if (!Predicate.isRecord(deepest)) return inTheWay("an object");
    const leaf = listStart ? [...listStart, value] : value;
    const nested = path.slice(missing + 1).reduceRight((inner, key) => ({ [key]: inner }), leaf);
    return Either.right([document.with(path.slice(0, missing + 1), nested), { ...edit, keptDepth }]);
  }
  if (!listStart) {
    // The user's own keys in a table that we set, such as a server's `env`, stay.
    const merged = Predicate.isRecord(deepest) && Predicate.isRecord(value) ? { ...deepest, ...value } : value;
    return Either.right([document.with(path, merged), { ...edit, keptDepth, previous: deepest }]);
  }
  return Array.isArray(deepest)
    ? Either.right([document.with([...path, deepest.length], value), { ...edit, keptDepth }])
    : inTheWay("a list");
};

export const makeEdit = (document: Document, edit: Edit): Either.Either<readonly [Document, MadeEdit], InstallError> =>
  Either.map(withValue(document, edit), ([changed, made]) => [
    changed,
    { ...made, splice: spliceOf(document.text, changed.text) },
  ]);

/** The host's own `plugin disable` turns our `true` into `false`, and the key means nothing once the plugin is gone. */
const isSwitchedOff = (document: Document, { path, value }: Edit): boolean =>
  value === true && document.at(path) === false;

/** Takes the value out, with the containers that were made for it and are bare again. */
const withoutValue = (document: Document, edit: MadeEdit): Document => {
  const { path, value, listStart, previous, keptDepth } = edit;
  let undone = listStart
    ? document.with([...path, indexIn(document.at(path), value)], undefined)
    : document.with(path, previous);
  for (let depth = path.length; depth > keptDepth; depth--) {
    const container = path.slice(0, depth);
    if (isSame(undone.at(container), depth === path.length ? (listStart ?? null) : {})) {
      undone = undone.with(container, undefined);
    }
  }
  return undone;
};

/**
 * Takes an edit back. What the user changed since stays. Taking a value out may move the blank lines and comments
 * around it, so the former text is put back instead, whenever that gives the same values.
 */
export const undoEdit = (document: Document, edit: MadeEdit): Document => {
  if (!isMade(document, edit) && !isSwitchedOff(document, edit)) return document;
  const undone = withoutValue(document, edit);
  const text = edit.splice && withoutSplice(document.text, edit.splice);
  const former = text === undefined ? undone : Either.getOrElse(documentOf(edit.file, text), () => undone);
  return isSame(former.at([]), undone.at([])) ? former : undone;
};

/** An edit that was found made. Nothing is known of what stood before it, so its containers go with it once bare. */
export const asFound = (edit: Edit): MadeEdit => ({ ...edit, keptDepth: 0 });

export const isSameEdit = (a: Edit, b: Edit): boolean =>
  a.file === b.file && isSame(a.path, b.path) && isOurs(a.value, b.value);
