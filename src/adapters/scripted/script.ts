import type { Usage } from "../../core/domain/usage.ts";

/** One piece of a conversation, the same for every API. */
export type Part =
  | { readonly kind: "text"; readonly role: string; readonly text: string }
  | { readonly kind: "tool-call"; readonly id: string; readonly name: string; readonly input: unknown }
  | { readonly kind: "tool-result"; readonly id: string; readonly text: string; readonly isError: boolean };

/** A request as a script sees it. */
export interface ScriptedRequest {
  readonly path: string;
  readonly headers: Readonly<Record<string, string | ReadonlyArray<string> | undefined>>;
  /** The request's JSON, as sent. */
  readonly body: Readonly<Record<string, unknown>>;
  readonly model: string;
  readonly system: string;
  /** The names of the tools that are loaded. A side call has none. */
  readonly tools: ReadonlyArray<string>;
  readonly parts: ReadonlyArray<Part>;
  /** All that the conversation says. */
  readonly text: string;
  /** What came after the model's last reply: the prompt or the tool results, with their reminders. */
  readonly latest: string;
}

export interface ScriptedToolCall {
  readonly name: string;
  /** Codex groups some of its tools, such as `spawn_agent` under `collaboration`. */
  readonly namespace?: string | undefined;
  readonly input: unknown;
}

export interface Reply {
  /** The Messages API signs it, and refuses a later request that has changed anything before it. */
  readonly thinking?: string | undefined;
  readonly text?: string | undefined;
  readonly toolCalls?: ReadonlyArray<ScriptedToolCall> | undefined;
  /** Counts to report in place of the ones derived from the request's size. */
  readonly usage?: Partial<Usage> | undefined;
  readonly stop?: "cut-off" | "refused" | undefined;
  readonly error?:
    | {
        readonly status: number;
        readonly message?: string;
        readonly headers?: Readonly<Record<string, string>>;
        /** Sent in place of the usual error object. */
        readonly body?: unknown;
      }
    | undefined;
  /** The wait before answering. `Infinity` never answers. */
  readonly delayMs?: number | undefined;
}

export type Script = (request: ScriptedRequest) => Reply | Promise<Reply>;

/** A request with what it was answered. `usage` is absent until a billed reply has been sent. */
export interface Exchange extends ScriptedRequest {
  reply?: Reply;
  usage?: Usage;
}

export const say = (text: string): Reply => ({ text });
export const callTool = (name: string, input: unknown): Reply => ({ toolCalls: [{ name, input }] });

/** Claude Code's name for it. The Responses dialect turns a call of this tool into Codex's own. */
export const SHELL_TOOL = "Bash";

/** Runs shell commands, one tool call each, on either host. */
export const runShell = (...commands: ReadonlyArray<string>): Reply => ({
  toolCalls: commands.map((command) => ({ name: SHELL_TOOL, input: { command } })),
});
