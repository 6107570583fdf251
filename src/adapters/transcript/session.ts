import * as Effect from "effect/Effect";
import type { Message, ToolCall } from "../../core/domain/message.ts";
import type { ToolResult, ToolUse, TranscriptEvent } from "../../core/domain/transcript-event.ts";
import { type Session, SessionError, type SessionIdentity } from "../../ports/session.ts";
import { findParts } from "./codex-fork.ts";
import { readTranscript } from "./read.ts";

/** More than a context window holds. Past it the oldest results go, so a thread of any length fits in memory. */
const KEPT_RESULT_CHARS = 8_000_000;
const LEFT_OUT = "[an old result, left out]";

interface Slot {
  calls: ReadonlyArray<ToolCall>;
}

interface Draft {
  readonly role: Message["role"];
  readonly text: string;
  readonly slots: Array<Slot>;
}

/**
 * Codex's shell commands are given as Claude Code gives its own, so that a reader needs to know one form. Codex logs an
 * output before a hook has blocked it, so one that the model did not read whole gives way to what the model did read.
 */
const callsOf = ({ call: { tool, input }, text, isError, runs }: ToolResult): ReadonlyArray<ToolCall> =>
  tool === "Bash" || runs.length === 0
    ? [{ tool, input, result: text, isError }]
    : runs.map(({ command, exitCode, output }) => {
        const isRead = text.includes(output.trim()) || text.includes(JSON.stringify(output.trim()).slice(1, -1));
        const result = (exitCode === 0 ? "" : `Exit code ${exitCode}\n`) + (isRead ? output : text);
        return { tool: "Bash", input: { command }, result, isError: exitCode !== 0 };
      });

const charsOf = ({ calls }: Slot): number => calls.reduce((sum, { result = "" }) => sum + result.length, 0);

const makeThread = () => {
  const drafts: Array<Draft> = [];
  const running = new Map<string, Slot>();
  const kept: Array<Slot> = [];
  let keptChars = 0;

  const begin = ({ id, tool, input }: ToolUse): void => {
    if (drafts.at(-1)?.role !== "assistant") drafts.push({ role: "assistant", text: "", slots: [] });
    const slot = { calls: [{ tool, input, isError: false }] };
    drafts.at(-1)?.slots.push(slot);
    running.set(id, slot);
  };

  const finish = (result: ToolResult): void => {
    const slot = running.get(result.call.id);
    if (slot === undefined) return;
    running.delete(result.call.id);
    slot.calls = callsOf(result);
    kept.push(slot);
    keptChars += charsOf(slot);
    while (keptChars > KEPT_RESULT_CHARS && kept.length > 1) {
      const oldest = kept.shift() as Slot;
      keptChars -= charsOf(oldest);
      oldest.calls = oldest.calls.map((call) => ({ ...call, result: LEFT_OUT }));
    }
  };

  const rewind = (prompts: number): void => {
    const starts = drafts.flatMap(({ role }, at) => (role === "user" ? [at] : []));
    if (prompts > 0) drafts.length = starts.at(-prompts) ?? 0;
  };

  return {
    take: (event: TranscriptEvent): void => {
      if (event.kind === "text") drafts.push({ role: event.role, text: event.text, slots: [] });
      else if (event.kind === "tool-call") begin(event);
      else if (event.kind === "tool-result") finish(event);
      else if (event.kind === "rewind") rewind(event.prompts);
      // A summary only stands in for messages that the file lacks, as a fork's does.
      else if (event.kind === "summary" && drafts.length === 0)
        drafts.push({ role: "user", text: event.text, slots: [] });
    },
    messages: (): ReadonlyArray<Message> =>
      drafts.map(({ role, text, slots }) => ({ role, text, toolCalls: slots.flatMap(({ calls }) => calls) })),
  };
};

/** A thread as its file holds it now. It has the whole conversation, what was compacted away included. */
export const openTranscript = (file: string): Effect.Effect<Session["Type"], SessionError> =>
  Effect.gen(function* () {
    const thread = makeThread();
    let identity: SessionIdentity | undefined;
    const listen = (event: TranscriptEvent): void => {
      if (event.kind === "thread") identity = { threadId: event.id, project: event.project };
      thread.take(event);
    };
    for (const part of yield* findParts(file)) yield* readTranscript(part.file, listen, undefined, part.bytes);
    if (identity === undefined) {
      return yield* new SessionError({ message: `${file} is no transcript of Claude Code or Codex` });
    }
    return { messages: Effect.succeed(thread.messages()), identity: Effect.succeed(identity) };
  });
