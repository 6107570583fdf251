import { formatErrorSync } from "@effect/schema/ArrayFormatter";
import * as Schema from "@effect/schema/Schema";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { parse } from "yaml";
import { type FileError, onFile, problemAt } from "./error.ts";
import { readText } from "./text-file.ts";

/** More than this many is one mistake, told many times. */
const SHOWN_PROBLEMS = 5;

const fieldOf = (path: ReadonlyArray<PropertyKey>): string =>
  path.map((key, at) => (typeof key === "number" ? `[${key}]` : `${at > 0 ? "." : ""}${String(key)}`)).join("");

const yamlOf = (text: string): unknown => {
  try {
    // A key with nothing after it, as when its entries are commented out, counts as absent.
    return parse(text, (_, value) => value ?? undefined, { logLevel: "error", merge: true });
  } catch (error) {
    // The first line has the reason and the place; a picture of the source follows.
    throw new Error(`not valid YAML: ${(error as Error).message.replace(/:?\n[\s\S]*/, "")}`);
  }
};

export const readYaml = (path: string): Effect.Effect<unknown, FileError> =>
  onFile(path, async () => yamlOf(await readText(path)));

/** Decodes a file's value. An error names the file and each field that is wrong. */
export const decodeIn = <A, I>(
  path: string,
  schema: Schema.Schema<A, I>,
  value: unknown,
): Either.Either<A, FileError> =>
  Either.mapLeft(Schema.decodeUnknownEither(schema, { errors: "all", onExcessProperty: "error" })(value), (error) => {
    const problems = new Map<string, string>();
    for (const issue of formatErrorSync(error)) {
      const field = fieldOf(issue.path);
      if (!problems.has(field)) problems.set(field, field ? `${field}: ${issue.message}` : "it must hold a mapping");
    }
    return problemAt(path, [...problems.values()].slice(0, SHOWN_PROBLEMS).join("; "));
  });

export const loadYaml = <A, I>(path: string, schema: Schema.Schema<A, I>): Effect.Effect<A, FileError> =>
  Effect.flatMap(readYaml(path), (value) => decodeIn(path, schema, value));
