import { readFile, stat } from "node:fs/promises";
import * as Either from "effect/Either";
import { utf8Of } from "../../node/utf8.ts";

/** Far above any case, arm or graded file. */
const MAX_BYTES = 4 * 1024 * 1024;

/** With no byte-order mark, and with plain line ends. */
export const plainTextOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");

export const readText = async (path: string): Promise<string> => {
  const found = await stat(path);
  // Reading a pipe that an agent left under a graded name would never end.
  if (!found.isFile()) throw new Error("not a regular file");
  if (found.size > MAX_BYTES) throw new Error(`larger than ${MAX_BYTES / 1024 / 1024} MiB`);
  return Either.getOrThrowWith(utf8Of(await readFile(path)), (why) => new Error(why)).replaceAll("\r\n", "\n");
};
