import type { IncomingHttpHeaders } from "node:http";
import * as v from "valibot";
import { decodedJsonOf } from "../../core/domain/decode.ts";

/** Who sent a request, from its headers. Ids become folder names, so any other text counts as no id. */
export interface Sender {
  readonly thread: string | undefined;
  /** The thread that the user began: the same, unless this is a subagent. */
  readonly session: string | undefined;
  /** The thread whose history this one began with. */
  readonly parent: string | undefined;
  /** `turn`, `compaction`, or one of Codex's side jobs. */
  readonly kind: string;
  readonly turn: string | undefined;
  readonly model: string | undefined;
}

const Metadata = v.object({
  request_kind: v.nullish(v.string()),
  turn_id: v.nullish(v.string()),
  model: v.nullish(v.string()),
  forked_from_thread_id: v.nullish(v.string()),
  parent_thread_id: v.nullish(v.string()),
});

export const threadIdOf = (value: unknown): string | undefined =>
  typeof value === "string" && /^[\w-]{1,80}$/.test(value) ? value : undefined;

export const senderOf = (headers: IncomingHttpHeaders): Sender => {
  const told = decodedJsonOf(Metadata, String(headers["x-codex-turn-metadata"]));
  const session = threadIdOf(headers["session-id"] ?? headers.session_id);
  const thread = threadIdOf(headers["thread-id"]) ?? session;
  return {
    thread,
    session: session ?? thread,
    parent: threadIdOf(told?.forked_from_thread_id ?? told?.parent_thread_id),
    kind: told?.request_kind ?? "turn",
    turn: told?.turn_id ?? undefined,
    model: told?.model ?? undefined,
  };
};
