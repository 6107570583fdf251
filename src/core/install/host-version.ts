import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { isSuccess, Shell } from "../../ports/shell.ts";

/** A host's version, or why it does not run. */
export type HostVersion = Either.Either<string, string>;

const PACKAGES = { claude: "@anthropic-ai/claude-code", codex: "@openai/codex" };

/** What a host prints for `--version`, or else why it does not run. */
export const askVersion = (host: keyof typeof PACKAGES): Effect.Effect<HostVersion, never, Shell> =>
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
