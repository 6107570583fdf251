import { spawn } from "node:child_process";
import { constants } from "node:os";
import * as Effect from "effect/Effect";
import { stop } from "../node/stop.ts";
import { ProxyError } from "./forward.ts";

/** What points Claude Code, or any Anthropic client, at the proxy. */
export const proxyEnvOf = (url: string): Readonly<Record<string, string>> => ({
  ANTHROPIC_BASE_URL: url,
  // The host turns tool search off behind a proxy, which would make its requests larger than they really are.
  ENABLE_TOOL_SEARCH: "true",
});

/** Runs a command through the proxy, on our own terminal, and gives the exit code that a shell would. */
export const runThrough = (
  url: string,
  [program, ...args]: readonly [string, ...string[]],
  env: NodeJS.ProcessEnv,
): Effect.Effect<number, ProxyError> =>
  Effect.async((resume) => {
    const direct = [env.no_proxy ?? env.NO_PROXY, "127.0.0.1"].filter(Boolean).join(",");
    const child = spawn(program, args, {
      stdio: "inherit",
      env: { ...env, ...proxyEnvOf(url), NO_PROXY: direct, no_proxy: direct },
    });
    child.once("error", (error: NodeJS.ErrnoException) => {
      const message = error.code === "ENOENT" ? `${program} was not found on PATH` : error.message;
      resume(Effect.fail(new ProxyError({ message })));
    });
    child.once("exit", (code, signal) => resume(Effect.succeed(code ?? 128 + constants.signals[signal ?? "SIGKILL"])));
    const exited = new Promise((resolve) => child.once("exit", resolve));
    return stop(child.pid as number, exited);
  });
