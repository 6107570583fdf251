import { mkdir, readdir, readFile, readlink, rename, rm, rmdir } from "node:fs/promises";
import { dirname, isAbsolute, join, relative } from "node:path";
import { writeFile } from "atomically";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Layer from "effect/Layer";
import { UserFiles, UserFilesError } from "../../ports/user-files.ts";
import { unlessMissing } from "./unless-missing.ts";
import { utf8Of } from "./utf8.ts";

const attempt = <A>(verb: string, path: string, work: () => Promise<A>): Effect.Effect<A, UserFilesError> =>
  Effect.tryPromise({
    try: work,
    catch: (error) =>
      new UserFilesError({ reason: "refused", message: `cannot ${verb} ${path}: ${(error as Error).message}` }),
  });

/** As many as Linux follows. */
const MAX_LINKS = 40;

/** Not joined or resolved: a `..` after a linked folder is the system's to follow. */
const linkEndOf = async (path: string, followed = 0): Promise<string> => {
  const to = followed < MAX_LINKS ? await readlink(path).catch(() => undefined) : undefined;
  return to === undefined ? path : linkEndOf(isAbsolute(to) ? to : `${dirname(path)}/${to}`, followed + 1);
};

export const read: UserFiles["Type"]["read"] = (path) =>
  Effect.flatMap(
    attempt("read", path, () => unlessMissing(readFile(path), undefined)),
    (bytes) =>
      bytes === undefined
        ? Effect.succeed(undefined)
        : Either.mapLeft(
            utf8Of(bytes, { keepsMark: true }),
            (why) => new UserFilesError({ reason: "not-utf8", message: `${path} is ${why}: save it as UTF-8` }),
          ),
  );

export const layer: Layer.Layer<UserFiles> = Layer.succeed(UserFiles, {
  read,
  write: (path, text, mode) =>
    attempt("write", path, async () => {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await writeFile(path, text, { mode, timeout: 0 });
    }),
  linkEndOf: (path) => Effect.promise(() => linkEndOf(path)),
  move: (from, to) => attempt("move", from, () => rename(from, to)),
  remove: (path) => attempt("remove", path, () => rm(path, { recursive: true, force: true })),
  removeIfEmpty: (folder) => Effect.ignore(Effect.tryPromise(() => rmdir(folder))),
  namesIn: (folder) => attempt("list", folder, async () => (await readdir(folder)).sort()),
  below: (folder) =>
    attempt("list", folder, async () =>
      (await unlessMissing(readdir(folder, { recursive: true, withFileTypes: true }), []))
        .filter((entry) => entry.isFile())
        .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
        .sort(),
    ),
});
