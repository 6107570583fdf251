import type { CommandOutput } from "./command-output.ts";
import type { AGENTS } from "./settings/run.ts";
import type { Usage } from "./usage.ts";

export type AgentName = (typeof AGENTS)[number];

export interface ThreadOpening {
  readonly kind: "thread";
  readonly id: string;
  readonly project: string;
  readonly isSubagent: boolean;
  /** The thread that a Codex subagent works for. */
  readonly rootId?: string | undefined;
  /** The thread that this one was forked from, when its history stayed in that thread's file. */
  readonly continues?: string | undefined;
}

export interface ToolUse {
  readonly kind: "tool-call";
  readonly id: string;
  readonly tool: string;
  readonly input: Readonly<Record<string, unknown>>;
}

export interface ToolResult {
  readonly kind: "tool-result";
  readonly call: ToolUse;
  /** What the model read, after the host's own cut. */
  readonly text: string;
  readonly images: number;
  readonly isError: boolean;
  /** Codex can run several commands in one call. */
  readonly runs: ReadonlyArray<CommandOutput>;
  /** The file that the call only read. */
  readonly readPath?: string | undefined;
  /** Older Codex rollouts log a result before the usage of the reply that asked for it. */
  readonly isAheadOfReply?: boolean | undefined;
}

type Fields = Readonly<Record<string, unknown>>;

/** What a request carries before its messages, as sent. */
export interface Prefix {
  readonly system: string | ReadonlyArray<Fields>;
  readonly tools: ReadonlyArray<Fields>;
}

/** What the host logged of a request. Claude Code alone does. */
export interface ApiRequest {
  readonly kind: "request";
  readonly prefix: Prefix | undefined;
  /** The first message, from 1, that is not as the request before sent it. */
  readonly changedMessage: number | undefined;
}

/** One billed reply of the API. A transcript may hold it several times under one `id`. */
export interface ApiReply {
  readonly kind: "reply";
  readonly id: string;
  readonly at: number;
  readonly model: string;
  readonly usage: Usage;
  readonly hourCacheWrite?: number | undefined;
  /** Only a `turn` request carries the thread on; the others stand beside it. */
  readonly purpose: "turn" | "compaction" | "side-call";
}

/** What a host's transcript says, in the same words for Claude Code and Codex. */
export type TranscriptEvent =
  | ThreadOpening
  | { readonly kind: "text"; readonly role: "user" | "assistant"; readonly text: string; readonly images?: number }
  /** Text that the host added by itself, such as instructions and reminders. */
  | { readonly kind: "host-text"; readonly chars: number }
  | ToolUse
  | ToolResult
  | ApiReply
  | ApiRequest
  | { readonly kind: "compaction" }
  | { readonly kind: "summary"; readonly text: string }
  /** The user took back their last `prompts`, with all that followed them. */
  | { readonly kind: "rewind"; readonly prompts: number };
