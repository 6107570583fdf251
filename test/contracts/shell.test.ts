import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import * as NodeShell from "../../src/adapters/node/shell.ts";
import { isSuccess, type ShellResult } from "../../src/ports/shell.ts";
import { until } from "../support/terminal.ts";
import { useBridge } from "./bridge.ts";

const bridge = useBridge();
const adapters = { node: () => NodeShell.make(bridge.world().env), plugin: () => bridge.portOf("shell") };

/** A process that nobody has reaped yet is gone all the same. */
const isAlive = (pid: string) => existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));

describe.each(Object.entries(adapters))("the %s shell", (name, open) => {
  const sh = (script: string, more = {}): Effect.Effect<ShellResult, any> =>
    open().run({ argv: ["sh", "-c", script], cwd: bridge.world().project, timeoutMs: 60_000, ...more });
  const pidIn = (file: string) => readFileSync(join(bridge.world().project, file), "utf8").trim();

  it.live("gives a failure as a result, with its code and both streams", () =>
    Effect.gen(function* () {
      expect(yield* sh("echo é; echo err >&2; exit 3")).toEqual({
        end: { kind: "exited", code: 3 },
        stdout: "é\n",
        stderr: "err\n",
      });
    }),
  );

  it.live("hands over arguments, input, folder and variables as text", () =>
    Effect.gen(function* () {
      const argv = ["sh", "-c", 'printf "%s|" "$1" "$A" "$HOME" "$(pwd -P)"; cat', "sh", "$(x) 'y'"];
      const { stdout } = yield* sh("", { argv, env: { A: "a b" }, stdin: "in" });
      expect(stdout).toBe(`$(x) 'y'|a b|${bridge.world().home}|${bridge.world().project}|in`);
    }),
  );

  it.live("closes standard input, and reads more output than a pipe holds", () =>
    Effect.gen(function* () {
      const { stdout, stderr } = yield* sh("cat; yes | head -c 300000; yes | head -c 300000 >&2");
      expect([stdout.length, stderr.length]).toEqual([300_000, 300_000]);
    }),
  );

  it.live("never takes a signal for a success", () =>
    Effect.gen(function* () {
      expect(isSuccess(yield* sh("kill -9 $$"))).toBe(false);
    }),
  );

  it.live("ends a program that ignores SIGTERM at the timeout, and keeps what it printed", () =>
    Effect.gen(function* () {
      const result = yield* sh(`trap '' TERM; echo $$ > ${name}.pid; echo so far; while :; do sleep 1; done`, {
        timeoutMs: 2000,
      });
      expect(result).toMatchObject({ end: { kind: "timed-out" }, stdout: "so far\n" });
      yield* Effect.promise(() => until(() => !isAlive(pidIn(`${name}.pid`))));
    }),
  );

  it.live("says when the program is not there", () =>
    Effect.gen(function* () {
      const error = yield* Effect.flip(sh("", { argv: ["no-such-program"] }));
      expect(error).toMatchObject({ reason: "not-found", message: expect.stringContaining("no-such-program") });
    }),
  );

  // In the plugin, interruption is Esc, which the goal's terminal tests press.
  if (name === "node") {
    it.live("leaves no child of a child running when it is interrupted", () =>
      Effect.gen(function* () {
        const fiber = yield* Effect.fork(sh("sleep 600 & echo $! > draft; mv draft grandchild.pid; wait"));
        yield* Effect.promise(() => until(() => bridge.world().exists("grandchild.pid")));
        yield* Fiber.interrupt(fiber);
        yield* Effect.promise(() => until(() => !isAlive(pidIn("grandchild.pid"))));
        expect(isAlive(pidIn("grandchild.pid"))).toBe(false);
      }),
    );
  }
});
