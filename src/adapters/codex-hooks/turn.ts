import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { SessionError } from "../../ports/session.ts";
import type { Shell } from "../../ports/shell.ts";

const Turn = Schema.Struct({ cwd: Schema.String, model: Schema.String, permission_profile: Schema.Object });
export type Turn = typeof Turn.Type;

const Row = Schema.Struct({ type: Schema.Literal("turn_context"), payload: Schema.Unknown });
const decodeRow = Schema.decodeUnknownOption(Schema.parseJson(Row));

/** The folder, model and sandbox of a thread's latest turn. Hooks are told none of the sandbox, but the rollout has it. */
export const latestTurnOf = (rollout: string): Effect.Effect<Turn, SessionError> =>
  Effect.tryPromise({
    try: async () => {
      let latest: unknown;
      for await (const line of createInterface({ input: createReadStream(rollout) })) {
        if (line.includes('"turn_context"')) latest = Option.getOrUndefined(decodeRow(line))?.payload ?? latest;
      }
      return Schema.decodeUnknownSync(Turn)(latest);
    },
    catch: () => new SessionError({ message: `cannot tell this thread's sandbox from ${rollout}` }),
  });

/** Codex runs hooks and MCP servers unconfined. What we run for the agent goes back into the turn's own sandbox. */
export const sandboxedShellOf = (shell: Shell["Type"], { cwd, permission_profile }: Turn): Shell["Type"] => ({
  run: (request) => {
    const state = JSON.stringify({ permissionProfile: permission_profile, sandboxCwd: pathToFileURL(cwd).href });
    return shell.run({ ...request, argv: ["codex", "sandbox", "--sandbox-state-json", state, "--", ...request.argv] });
  },
});
