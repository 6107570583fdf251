import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import type { ModelUsage } from "../../ports/agent.ts";
import type { AgentOptions } from "../agent-cli/drive.ts";
import { OpenAiUsage, usageOfOpenAi } from "../wire/openai-usage.ts";

const UsageRow = Schema.Struct({
  type: Schema.Literal("token_usage_record"),
  payload: Schema.Struct({ model: Schema.String, usage: OpenAiUsage }),
});
const decode = Schema.decodeUnknownOption(Schema.parseJson(UsageRow));

const findRollout = async ({ cwd, env }: AgentOptions, threadId: string): Promise<string> => {
  const folder = resolve(cwd, env.CODEX_HOME || join(env.HOME ?? "", ".codex"), "sessions");
  const name = (await readdir(folder, { recursive: true })).find((it) => it.endsWith(`-${threadId}.jsonl`));
  if (name === undefined) throw new Error(`no rollout of ${threadId}`);
  return join(folder, name);
};

/** How many bytes Codex has saved of a thread. */
export const rolloutSize = (options: AgentOptions, threadId: string): Effect.Effect<number> =>
  Effect.tryPromise(async () => (await stat(await findRollout(options, threadId))).size).pipe(
    Effect.orElseSucceed(() => 0),
  );

/** The requests that Codex saved past byte `start`: none where it saves no thread, as under `--ephemeral`. */
export const savedRequests = (
  options: AgentOptions,
  threadId: string,
  start: number,
): Effect.Effect<ReadonlyArray<ModelUsage>> =>
  Effect.tryPromise(async () => {
    const requests: Array<ModelUsage> = [];
    const input = createReadStream(await findRollout(options, threadId), { start });
    for await (const line of createInterface({ input })) {
      const row = line.includes("token_usage_record") ? Option.getOrUndefined(decode(line)) : undefined;
      if (row) requests.push({ model: row.payload.model, usage: usageOfOpenAi(row.payload.usage) });
    }
    return requests;
  }).pipe(Effect.orElseSucceed(() => []));
