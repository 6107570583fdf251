import * as Effect from "effect/Effect";
import type { Session } from "../../ports/session.ts";
import { readForkBase } from "../transcript/codex-fork.ts";
import { openTranscript } from "../transcript/session.ts";
import type { HookEvent } from "./event.ts";

/** The thread of a hook's event. Its rollout is read only when somebody asks. */
export const sessionOf = ({ session_id: threadId, cwd, transcript_path }: HookEvent): Session["Type"] => ({
  identity: Effect.succeed({ threadId, project: cwd }),
  messages: Effect.flatMap(openTranscript(transcript_path ?? ""), ({ messages }) => messages),
  bookmark: {
    get: Effect.map(readForkBase(transcript_path ?? ""), (base) => ({ threadId: base?.thread_id ?? threadId })),
  },
});
