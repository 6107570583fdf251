import type { Dirent } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";

/** What tools write beside a project, a case or a plugin, without changing it. */
export const GENERATED = /(?:^|\/)(?:\.git|node_modules|\.DS_Store)(?:\/|$)/;

/** The files and links below `root`, by relative path. Links are not followed. */
export const filesUnder = async (root: string, below = ""): Promise<ReadonlyArray<readonly [string, Dirent]>> => {
  const entries = await readdir(join(root, below), { withFileTypes: true });
  const found = await Promise.all(
    entries.map((entry) => {
      const name = join(below, entry.name);
      if (GENERATED.test(name)) return [];
      if (entry.isDirectory()) return filesUnder(root, name);
      return entry.isFile() || entry.isSymbolicLink() ? [[name, entry] as const] : [];
    }),
  );
  return found.flat();
};
