import * as Effect from "effect/Effect";
import { Permission } from "../../ports/permission.ts";
import { Screen } from "../../ports/screen.ts";
import { clip } from "../domain/clip.ts";
import type { SourceFile } from "./excerpt.ts";

type Unread = { readonly message: string };

export interface FileReader {
  /** The absolute path of a regular file, as named and with its links resolved, and its size. */
  readonly find: (path: string) => Effect.Effect<{ path: string; realPath: string; bytes: number }, Unread>;
  readonly read: (realPath: string) => Effect.Effect<string, Unread>;
}

/** Files that the caller wants the advisor to see: `src/a.ts`, or `src/a.ts:40-90` for some of its lines. */
export interface NamedFiles {
  readonly names: ReadonlyArray<string>;
  readonly reader: FileReader;
}

/** More would leave each a few lines. */
const MAX_FILES = 5;
/** Far above any source file that a person wrote. */
const MAX_FILE_BYTES = 2_000_000;
/** How many lines `a.ts:42` shows on each side. */
const AROUND_LINES = 30;
const MAX_NAME_CHARS = 200;

const UNSCREENED = "the user's hooks did not let it through; Read it, then ask again";

const RANGE = /(?::|#L)(\d{1,7})(?:-L?(\d{1,7}))?$/;

const placeOf = (name: string): Omit<SourceFile, "text"> => {
  const match = RANGE.exec(name);
  if (match === null) return { path: name };
  const line = Number(match[1]);
  const ends = match[2] === undefined ? [line - AROUND_LINES, line + AROUND_LINES] : [line, Number(match[2])];
  return { path: name.slice(0, match.index), range: [Math.max(1, Math.min(...ends)), Math.max(1, ...ends)] };
};

/** Nobody is asked: only a file that the rules and hooks let the agent read is sent, under both of its names. */
const readNamed = (name: string, reader: FileReader): Effect.Effect<SourceFile, Unread, Permission | Screen> =>
  Effect.gen(function* () {
    const refuse = (message: string) => Effect.fail({ message });
    const place = placeOf(name);
    const permission = yield* Permission;
    const found = yield* reader.find(place.path);
    const paths = new Set([found.path, found.realPath]);
    for (const path of paths) {
      const { decision } = yield* permission.verdict({ kind: "read", path });
      if (decision === "deny") return yield* refuse("the user's Read rules deny it");
      if (decision === "ask") return yield* refuse("reading it needs the user's approval; Read it, then ask again");
    }
    if (found.bytes > MAX_FILE_BYTES) return yield* refuse(`it is over ${MAX_FILE_BYTES / 1e6} MB`);
    let text = yield* reader.read(found.realPath);
    if (text.includes("\0")) return yield* refuse("it is not text");
    for (const path of paths) text = (yield* (yield* Screen).passFile(text, path)) ?? (yield* refuse(UNSCREENED));
    return { ...place, text };
  });

/** The files that may be sent, and a line for each that may not, with the reason. */
export const readNamedFiles = ({
  names,
  reader,
}: NamedFiles): Effect.Effect<
  { files: ReadonlyArray<SourceFile>; unsent: ReadonlyArray<string> },
  never,
  Permission | Screen
> =>
  Effect.gen(function* () {
    const distinct = [...new Set(names.map((name) => name.trim()))].filter((name) => name !== "");
    const [unsent, files] = yield* Effect.partition(distinct.slice(0, MAX_FILES), (name) =>
      Effect.mapError(readNamed(name, reader), ({ message }) => `${clip(name, MAX_NAME_CHARS)}: ${message}`),
    );
    if (distinct.length > MAX_FILES)
      unsent.push(`${distinct.length - MAX_FILES} more: the limit is ${MAX_FILES} files`);
    return { files, unsent };
  });
