import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const rootAbove = (folder: string): string =>
  existsSync(join(folder, "package.json")) || folder === dirname(folder) ? folder : rootAbove(dirname(folder));

/** The package's own folder, whether this runs from the bundle or from the source. */
export const PACKAGE_ROOT: string = rootAbove(dirname(fileURLToPath(import.meta.url)));
export const RELAY_FOLDER: string = join(PACKAGE_ROOT, "dist", "relay");
export const PLUGIN_FOLDER: string = join(PACKAGE_ROOT, "dist", "plugin");
