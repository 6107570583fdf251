import { mkdir, readdir, readFile, rename, rm } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { writeFile } from "atomically";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { UserFiles, UserFilesError } from "../../ports/user-files.ts";
import { unlessMissing } from "./unless-missing.ts";

const attempt = <A>(verb: string, path: string, work: () => Promise<A>): Effect.Effect<A, UserFilesError> =>
  Effect.tryPromise({
    try: work,
    catch: (error) => new UserFilesError({ message: `cannot ${verb} ${path}: ${(error as Error).message}` }),
  });

export const layer: Layer.Layer<UserFiles> = Layer.succeed(UserFiles, {
  read: (path) => attempt("read", path, () => unlessMissing(readFile(path, "utf8"), undefined)),
  write: (path, text, mode) =>
    attempt("write", path, async () => {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await writeFile(path, text, { mode, timeout: 0 });
    }),
  move: (from, to) => attempt("move", from, () => rename(from, to)),
  remove: (path) => attempt("remove", path, () => rm(path, { recursive: true, force: true })),
  below: (folder) =>
    attempt("list", folder, async () =>
      (await unlessMissing(readdir(folder, { recursive: true, withFileTypes: true }), []))
        .filter((entry) => entry.isFile())
        .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
        .sort(),
    ),
});
