import { spawn } from "node:child_process";
import type { Writable } from "node:stream";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";

/** Each line lists the groups that are running. Its input ends when this process does, however that happens. */
const WATCHER = `while read -r line; do groups=$line; done; [ -n "$groups" ] || exit 0
for it in $groups; do kill -s TERM -- "-$it"; done; sleep 2
for it in $groups; do kill -s KILL -- "-$it"; done`;

const groups = new Set<number>();
let watcher: Writable | undefined;

const report = (): void => void watcher?.write(`${[...groups].join(" ")}\n`);

/** Notes a child's process group. The function that it gives takes the note back. */
export const watchGroup = (pid: number): (() => void) => {
  groups.add(pid);
  report();
  return () => {
    groups.delete(pid);
    report();
  };
};

/** While the scope lasts, the children of this process end even if it is killed with no chance to end them. */
export const leaveNoOrphans: Effect.Effect<unknown, never, Scope.Scope> = Effect.acquireRelease(
  Effect.sync(() => {
    const child = spawn("sh", ["-c", WATCHER], { cwd: "/", detached: true, stdio: ["pipe", "ignore", "ignore"] });
    child.on("error", () => {}).unref();
    watcher = child.stdin.on("error", () => {});
  }),
  () =>
    Effect.sync(() => {
      watcher?.end("\n");
      watcher = undefined;
    }),
);
