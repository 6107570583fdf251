import { parse as parseToml, patch as patchToml, stringify as tomlOf } from "@decimalturn/toml-patch";
import * as Either from "effect/Either";
import * as Predicate from "effect/Predicate";
import { type InstallError, refused } from "./error.ts";
import { jsonWith, type Path } from "./json-text.ts";

/** A settings file whose values can be changed while the rest of its text stays as the user wrote it. */
export interface Document {
  readonly text: string;
  readonly at: (path: Path) => unknown;
  /** Sets one value, whose parent exists; `undefined` removes it. An index past a list's end appends. */
  readonly with: (path: Path, value: unknown) => Document;
}

const valueAt = (root: unknown, path: Path): unknown =>
  path.reduce((value, key) => (Predicate.hasProperty(value, String(key)) ? value[key as never] : undefined), root);

const jsonDocumentOf = (text: string, mark: string): Document => {
  // Strict, as the hosts are: they ignore a file with a comment or a trailing comma.
  const root: unknown = JSON.parse(text);
  if (!Predicate.isRecord(root)) throw new Error("it does not hold an object");
  return {
    text: mark + text,
    at: (path) => valueAt(root, path),
    with: (path, value) => jsonDocumentOf(jsonWith(text, path, value), mark),
  };
};

/** The library removes the comment above a key with it. Ours had none, so that is the user's, and a blank line saves it. */
const withCommentSetApart = (text: string, key: string): string =>
  text.replace(/^[ \t]*#.*?(\r?\n)(?=([\w-]+) = )/gm, (comment, newline, below) =>
    below === key ? comment + newline : comment,
  );

/** A new table at the end, under a header: the library writes it inline, where no `[a.b.c]` can add to it. */
const withTable = (text: string, path: Path, table: Record<string, unknown>): string => {
  const [[key = "", inner] = [], ...others] = Object.entries(table);
  if (Predicate.isRecord(inner) && others.length === 0) return withTable(text, [...path, key], inner);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const section = `[${path.join(".")}]\n${tomlOf(table).trimEnd()}`.replaceAll("\n", newline);
  if (text === "") return section + newline;
  return text.endsWith("\n") ? text + newline + section + newline : text + newline + newline + section;
};

const tomlDocumentOf = (text: string, mark: string): Document => {
  const root: unknown = parseToml(text);
  return {
    text: mark + text,
    at: (path) => valueAt(root, path),
    with: (path, value) => {
      if (Predicate.isRecord(value) && valueAt(root, path) === undefined) {
        // No header can add to a parent that is itself inline.
        const appended = Either.try(() => tomlDocumentOf(withTable(text, path, value), mark));
        if (Either.isRight(appended)) return appended.right;
      }
      const changed = parseToml(text);
      const parent = valueAt(changed, path.slice(0, -1)) as Record<string, unknown>;
      const key = String(path.at(-1));
      if (value === undefined) delete parent[key];
      else parent[key] = value;
      return tomlDocumentOf(patchToml(value === undefined ? withCommentSetApart(text, key) : text, changed), mark);
    },
  };
};

/** Opens a JSON or TOML file's text. A missing or blank file is an empty document. */
export const documentOf = (file: string, saved: string | undefined = ""): Either.Either<Document, InstallError> => {
  const mark = saved.startsWith("\uFEFF") ? "\uFEFF" : "";
  const text = saved.slice(mark.length);
  return Either.try({
    try: () =>
      file.endsWith(".toml") ? tomlDocumentOf(text, mark) : jsonDocumentOf(text.trim() ? text : "{}\n", mark),
    catch: (error) => refused(`${file} does not parse, so it was left alone: ${(error as Error).message}`),
  });
};
