import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { claudeFolderOf } from "../adapters/node/host-folders.ts";
import { objectOf } from "../adapters/node/json-file.ts";
import * as NodeUserFiles from "../adapters/node/user-files.ts";
import { type ClaudeTarget, PLUGIN_ID, settingsFileOf } from "../core/install/claude-steps.ts";
import { readDocument } from "../core/install/settings-steps.ts";
import type { HostVersion } from "../core/install/setup-findings.ts";
import type { InstallEffect } from "../core/install/step.ts";
import { isSuccess, Shell } from "../ports/shell.ts";
import type { Store } from "../ports/store.ts";
import { Failure } from "./failure.ts";

/** Runs a part of an install on this machine's files. */
export const onThisMachine = <A>(work: InstallEffect<A>): Effect.Effect<A, Failure, Shell | Store> =>
  work.pipe(
    Effect.provide(NodeUserFiles.layer),
    Effect.mapError((error) => {
      const outcome = error._tag !== "InstallError" ? "failed" : error.reason === "host" ? "agent-failed" : "bad-input";
      return new Failure({ outcome, message: error.message });
    }),
  );

/** The variable is set only for another folder: setting it also moves the host's `.claude.json`. */
export const claudeTargetOf = (folder: string = claudeFolderOf(process.env)): ClaudeTarget => ({
  folder,
  env: process.env.CLAUDE_CONFIG_DIR || folder !== claudeFolderOf(process.env) ? { CLAUDE_CONFIG_DIR: folder } : {},
});

const PACKAGES = { claude: "@anthropic-ai/claude-code", codex: "@openai/codex" };

/** What a host prints for `--version`, or else why it does not run. */
export const versionOfHost = (host: keyof typeof PACKAGES): Effect.Effect<HostVersion, never, Shell> =>
  Effect.match(
    Effect.flatMap(Shell, (shell) => shell.run({ argv: [host, "--version"], timeoutMs: 60_000 })),
    {
      onFailure: ({ reason, message }) =>
        Either.left(reason === "not-found" ? `${message} (npm install -g ${PACKAGES[host]})` : message),
      onSuccess: (result) => {
        if (isSuccess(result)) return Either.right(/\d+\.\d+\S*/.exec(result.stdout)?.[0] ?? "");
        const [said] = (result.stderr.trim() || result.stdout.trim()).split("\n");
        return Either.left(`${host} is on PATH, but ${host} --version failed${said ? ` (${said})` : ""}`);
      },
    },
  );

/** The options that the user gave the installed plugin, undecoded. */
export const installedOptionsOf = (folder: string): InstallEffect<Record<string, unknown>> =>
  Effect.map(readDocument(settingsFileOf(folder)), (document) =>
    objectOf(document.at(["pluginConfigs", PLUGIN_ID, "options"])),
  );
