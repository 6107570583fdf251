import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { jsonOfLine } from "../../core/domain/json-line.ts";
import { type CacheBreak, cacheBreakOf } from "../../core/measure/cache-break.ts";
import { CAPTURE_VERSION, type CaptureRecord } from "../../core/measure/capture-record.ts";
import { partsOf } from "../../core/measure/parts.ts";
import type { Prompt } from "../../core/measure/request.ts";
import { MessagesPrompt, promptOf } from "../wire/messages-prompt.ts";
import { textOf, usageOf } from "./bodies.ts";
import { secretsOf, withoutCredentials } from "./credentials.ts";
import type { Passing } from "./forward.ts";

/** One request is held for each thread or subagent, and only for those heard from last. */
const MAX_THREADS = 64;

export interface Captured {
  readonly record: CaptureRecord;
  /** The request's JSON, without credentials. */
  readonly body: unknown;
}

/** Claude Code names the thread and the subagent in headers. Its calls with no tools are one-offs, and share no cache. */
const threadOf = ({ headers }: Passing, prompt: Prompt): string | undefined => {
  const session = headers["x-claude-code-session-id"];
  return session !== undefined && prompt.tools.length === 0
    ? undefined
    : `${session} ${headers["x-claude-code-agent-id"]}`;
};

/** Turns each Messages API request that passes into a record, once its reply is over. Other requests give none. */
export const makeRecorder = (): ((passing: Passing) => Promise<Captured | undefined>) => {
  const latest = new Map<string, Prompt>();
  let count = 0;

  const breakIn = (thread: string, prompt: Prompt): CacheBreak | undefined => {
    const before = latest.get(thread);
    latest.delete(thread);
    latest.set(thread, prompt);
    for (const stale of [...latest.keys()].slice(0, -MAX_THREADS)) latest.delete(stale);
    return before && cacheBreakOf(before, prompt);
  };

  return async (passing) => {
    const sent = /\/messages(?:\?|$)/.test(passing.path) ? jsonOfLine(textOf(passing)) : undefined;
    const prompt = Option.getOrUndefined(Schema.decodeUnknownOption(MessagesPrompt)(sent));
    if (prompt === undefined) return undefined;
    const head = { version: CAPTURE_VERSION, number: ++count, time: new Date().toISOString() } as const;
    // A break quotes the text around it, so it is looked for once the credentials are gone.
    const body = withoutCredentials(sent, secretsOf(passing.headers));
    const thread = threadOf(passing, prompt);
    const cacheBreak = thread === undefined ? undefined : breakIn(thread, promptOf(body));
    const reply = await passing.reply;
    const outcome = { status: reply?.status, usage: reply && usageOf(reply) };
    return { record: { ...head, model: prompt.model, ...outcome, parts: partsOf(prompt), cacheBreak }, body };
  };
};
