import type { World } from "./world.ts";

/** Runs a program that sees the world's `etc` folder laid over /etc, in a mount namespace of its own. */
export const managed = (world: World, ...argv: string[]) =>
  world.run([
    "unshare",
    "-rm",
    "sh",
    "-c",
    'mount -t overlay overlay -o "lowerdir=$HOME/etc:/etc" /etc && exec "$@"',
    "sh",
    ...argv,
  ]);
