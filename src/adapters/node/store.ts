import { access, constants, mkdir, readdir, readFile, rename, rm, rmdir, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { writeFile } from "atomically";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { NO_STATE_FOLDER, stateFolderOf } from "../../core/domain/state-folder.ts";
import { DRAFT_MARK, Store, type StoreEntry, StoreError } from "../../ports/store.ts";
import { unlessMissing } from "./unless-missing.ts";

/** A recursive mkdir reports a read-only disk as a missing folder, so the cause is asked of the state folder itself. */
const makeParent = (path: string, root: string): Promise<unknown> =>
  mkdir(dirname(path), { recursive: true, mode: 0o700 }).catch(async (error) => {
    await unlessMissing(access(root, constants.W_OK), undefined);
    throw error;
  });

const entriesOf = async (folder: string): Promise<ReadonlyArray<StoreEntry>> => {
  const names = (await unlessMissing(readdir(folder), [])).filter((name) => !name.includes(DRAFT_MARK)).sort();
  const entries = await Promise.all(
    names.map(async (name) => {
      const found = await unlessMissing(stat(join(folder, name)), undefined);
      return found ? [{ name, isFolder: found.isDirectory(), bytes: found.size, modifiedMs: found.mtimeMs }] : [];
    }),
  );
  return entries.flat();
};

export const make = (root: string | undefined): Store["Type"] => {
  const attempt = <A>(verb: string, key: string, work: (path: string, root: string) => Promise<A>) =>
    root === undefined
      ? Effect.fail(new StoreError({ message: NO_STATE_FOLDER }))
      : Effect.tryPromise({
          try: () => work(join(root, key), root),
          catch: (error) =>
            new StoreError({ message: `cannot ${verb} ${join(root, key)}: ${(error as Error).message}` }),
        });
  return {
    get: (key) => attempt("read", key, (path) => unlessMissing(readFile(path, "utf8"), undefined)),
    put: (key, text) =>
      attempt("write", key, async (path, root) => {
        await makeParent(path, root);
        // The library retries a refused write for seconds, which only helps on Windows.
        await writeFile(path, text, { mode: 0o600, timeout: 0 });
      }),
    list: (folder) => attempt("list", folder, entriesOf),
    move: (from, to) =>
      attempt("move", from, async (path, root) => {
        await makeParent(join(root, to), root);
        return (await unlessMissing(rename(path, join(root, to)), false)) !== false;
      }),
    remove: (key) =>
      attempt("remove", key, (path) =>
        rm(path, { force: true }).catch((error) =>
          error.code === "ERR_FS_EISDIR" ? rmdir(path) : Promise.reject(error),
        ),
      ),
    pathOf: (key) => attempt("find", key, async (path) => path),
  };
};

export const layer: Layer.Layer<Store> = Layer.sync(Store, () => make(stateFolderOf(process.env)));
