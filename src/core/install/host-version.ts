import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import type { AgentName } from "../../ports/agent.ts";
import { isSuccess, Shell } from "../../ports/shell.ts";
import { HOSTS, upgradeNoteOf } from "../domain/oldest-hosts.ts";

export interface HostFault {
  readonly reason: "not-running" | "too-old";
  readonly message: string;
}

/** A host's version, or why it cannot be used. */
export type HostVersion = Either.Either<string, HostFault>;

const notRunning = (message: string): HostVersion => Either.left({ reason: "not-running", message });

/** Asks a host for its `--version`, as in "2.1.358 (Claude Code)" and "codex-cli 0.177.3". */
export const askVersion = (host: AgentName): Effect.Effect<HostVersion, never, Shell> =>
  Effect.match(
    Effect.flatMap(Shell, (shell) => shell.run({ argv: [host, "--version"], timeoutMs: 60_000 })),
    {
      onFailure: ({ reason, message }) =>
        notRunning(reason === "not-found" ? `${message} (npm install -g ${HOSTS[host].npmName})` : message),
      onSuccess: (result) => {
        if (!isSuccess(result)) {
          const [said] = (result.stderr.trim() || result.stdout.trim()).split("\n");
          return notRunning(`${host} is on PATH, but ${host} --version failed${said ? ` (${said})` : ""}`);
        }
        const version = /\d+\.\d+\S*/.exec(result.stdout)?.[0] ?? "";
        const message = upgradeNoteOf(host, version);
        return message === undefined ? Either.right(version) : Either.left({ reason: "too-old", message });
      },
    },
  );

export const isTooOld = (host: HostVersion): boolean => Either.isLeft(host) && host.left.reason === "too-old";
