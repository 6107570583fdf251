import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

/** Texts by relative path. One that starts with `#!` is executable. */
export type Files = Readonly<Record<string, string>>;

export const writeFiles = async (folder: string, files: Files): Promise<void> => {
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
};
