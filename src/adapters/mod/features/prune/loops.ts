import type { Edits } from "../../../../core/prune/in-force.ts";
import { NO_EDITS } from "../../../../core/prune/in-force.ts";
import type { Seen } from "../../../../core/prune/pointer.ts";
import { type View, viewOf } from "../../../../core/prune/repeats.ts";
import { type MessagesRequest, messagesRequestOf } from "../../../wire/messages-history.ts";

/** A request as it left. A short thread's body is parsed only if a long result needs it. */
export interface Sent {
  readonly body: string;
  request?: MessagesRequest | undefined;
  edits?: Edits;
  /** The length of the body once it was edited. */
  sentChars?: number;
}

/** What this process has seen of one agent: the main one, or a subagent. */
export interface Loop {
  sent?: Sent | undefined;
  /** The call that was answered last. A request without it is not this agent's next. */
  lastCall?: string;
  view?: View;
  /** The latest reply. */
  step?: { readonly tokens: number; readonly atMs: number };
  /** The models that have had a long request. Each has a cache of its own. */
  models?: ReadonlyArray<string>;
}

/** Each holds a request's body. One that is forgotten misses the repeats of one step. */
const MAX_LOOPS = 16;

export interface Loops {
  readonly of: (agentId: string | undefined) => Loop;
  readonly clear: () => void;
}

export const makeLoops = (): Loops => {
  const loops = new Map<string | undefined, Loop>();
  return {
    of: (agentId) => {
      const loop = loops.get(agentId) ?? {};
      loops.delete(agentId);
      loops.set(agentId, loop);
      for (const old of [...loops.keys()].slice(0, -MAX_LOOPS)) if (old !== undefined) loops.delete(old);
      return loop;
    },
    clear: () => loops.clear(),
  };
};

export const lastSentTo = ({ sent }: Loop): Seen => {
  if (sent) sent.request ??= messagesRequestOf(sent.body);
  return sent?.request && { history: sent.request.history, isPruned: !!sent.edits?.pointers.size };
};

/** What the agent saw in its latest request. Where that is unknown, as under managed settings, it saw nothing. */
export const seenBy = (loop: Loop): View => {
  loop.view = viewOf(loop.view, lastSentTo(loop)?.history ?? [], (loop.sent?.edits ?? NO_EDITS).pointers);
  return loop.view;
};
