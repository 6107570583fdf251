import { spawnSync } from "node:child_process";
import type { World } from "./world.ts";

export const cannotMount = !process.env.TRIMTAB_TEST_ALL && spawnSync("unshare", ["-rm", "true"]).status !== 0;

const MOUNT = 'mount -t overlay overlay -o "lowerdir=$HOME/etc:/etc" /etc && exec "$@"';

/** The start of a command line whose program sees the world's `etc` folder laid over /etc, in a mount namespace of its own. */
export const OVERLAID = ["unshare", "-rm", "sh", "-c", MOUNT, "sh"] as const;

export const managed = (world: World, ...argv: string[]) => world.run([...OVERLAID, ...argv]);
