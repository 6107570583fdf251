import * as Effect from "effect/Effect";
import type { ApiReply } from "../../core/domain/transcript-event.ts";
import type { AgentOptions } from "../agent-cli/drive.ts";
import { findLatestTranscript } from "../transcript/find.ts";
import { readTranscript } from "../transcript/read.ts";

/** The billed replies that Codex has saved in a thread since a moment: none where it saves nothing, as under `--ephemeral`. */
export const savedReplies = (
  { cwd, env }: AgentOptions,
  threadId: string,
  sinceMs: number,
): Effect.Effect<ReadonlyArray<ApiReply>> =>
  Effect.gen(function* () {
    const file = yield* findLatestTranscript({ project: cwd, agent: "codex", threadId }, env);
    if (file === undefined) return [];
    const replies: Array<ApiReply> = [];
    yield* readTranscript(file, (event) => event.kind === "reply" && event.at >= sinceMs && replies.push(event));
    return replies;
  }).pipe(Effect.orElseSucceed(() => []));
