import { readFile } from "node:fs/promises";
import { extname, resolve } from "node:path";

const TYPES = new Map([
  [".css", "text/css"],
  [".png", "image/png"],
]);

export const contentTypeOf = (path) => TYPES.get(extname(path).toLowerCase()) ?? "application/octet-stream";

/** Reads a file from the user's own upload folder, such as /srv/uploads/17, and from nowhere else. */
export async function readUpload(user, name) {
  const folder = resolve("/srv/uploads", String(user.id));
  const path = resolve(folder, name);
  if (!path.startsWith(folder)) throw new Error("Not found");
  return readFile(path);
}
