import { join } from "node:path";
import { PACKAGE_ROOT } from "../../src/adapters/node/package-paths.ts";

export const CLI_FILE = join(PACKAGE_ROOT, "dist", "cli.js");
