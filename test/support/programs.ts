import { spawnSync } from "node:child_process";

/** For `it.skipIf`: a test that needs another program skips without it, except under `.ci/run`, which installs them all. */
export const lacks = (...programs: string[]) =>
  !process.env.TRIMTAB_TEST_ALL &&
  programs.some((name) => spawnSync("sh", ["-c", 'command -v "$0"', name]).status !== 0);
