import { type ChildProcess, spawn } from "node:child_process";
import { constants } from "node:os";
import { isatty } from "node:tty";
import * as Effect from "effect/Effect";
import { stop } from "../node/stop.ts";
import { ProxyError } from "./relay.ts";

type Argv = readonly [string, ...string[]];

/** What points Claude Code, or any Anthropic client, at the proxy. */
export const proxyEnvOf = (url: string): Readonly<Record<string, string>> => ({
  ANTHROPIC_BASE_URL: url,
  // The host turns tool search off behind a proxy, which would make its requests larger than they really are.
  ENABLE_TOOL_SEARCH: "true",
});

/** Runs a command on our own terminal, and gives the exit code that a shell would. */
export const runInForeground = (
  [program, ...args]: Argv,
  env: NodeJS.ProcessEnv,
  onStart?: (child: ChildProcess) => void,
): Effect.Effect<number, ProxyError> =>
  Effect.async((resume) => {
    const child = spawn(program, args, { stdio: "inherit", env });
    child.once("error", (error: NodeJS.ErrnoException) => {
      const message = error.code === "ENOENT" ? `${program} was not found on PATH` : error.message;
      resume(Effect.fail(new ProxyError({ message })));
    });
    child.once("exit", (code, signal) => resume(Effect.succeed(code ?? 128 + constants.signals[signal ?? "SIGKILL"])));
    const exited = new Promise((resolve) => child.once("exit", resolve));
    if (child.pid !== undefined) onStart?.(child);
    return stop(child.pid as number, exited);
  });

const SIGNALS = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP"] as const;

/**
 * A terminal sends Ctrl-C to the child as well, and a second one would cut its tidying short. Nothing tells that from a
 * `kill -INT` of us alone, so the signal is passed on only if the child is still there after this long.
 */
const KEY_SIGNAL_WAIT_MS = 2_000;

/** Until the child ends, each signal is the child's to answer. */
const passSignals = (child: ChildProcess): void => {
  for (const signal of SIGNALS) {
    const own = process.rawListeners(signal) as Array<() => void>;
    const mayBeKey = (signal === "SIGINT" || signal === "SIGQUIT") && [0, 1, 2].some(isatty);
    const pass = () => void setTimeout(() => child.kill(signal), mayBeKey ? KEY_SIGNAL_WAIT_MS : 0).unref();
    process.on(signal, pass);
    for (const listener of own) process.off(signal, listener);
    child.once("exit", () => {
      for (const listener of own) process.on(signal, listener);
      process.off(signal, pass);
    });
  }
};

/** Ends the child if we are killed outright: its pipe from us then closes with no line in it. */
const watchOver = (child: ChildProcess): void => {
  const script = `trap '' INT QUIT HUP TERM; read -r _ || kill -TERM "$0"`;
  const watcher = spawn("/bin/sh", ["-c", script, String(child.pid)], { stdio: ["pipe", "ignore", "ignore"] });
  watcher.on("error", () => {}).stdin.on("error", () => {});
  child.once("exit", () => watcher.stdin.end("\n"));
};

/** Runs a command as if it had been started in our place. It does not outlive us. */
export const runInOurPlace = (argv: Argv, env: NodeJS.ProcessEnv): Effect.Effect<number, ProxyError> =>
  runInForeground(argv, env, (child) => {
    passSignals(child);
    watchOver(child);
  });
