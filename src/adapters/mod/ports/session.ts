import type { SessionMessage } from "claude-code";
import * as Effect from "effect/Effect";
import type { Message } from "../../../core/domain/message.ts";
import { type Session, SessionError } from "../../../ports/session.ts";
import { attempt, type HostCalls } from "../host.ts";

const messageOf = ({ role, text, toolUses }: SessionMessage): Message => ({
  role,
  text,
  toolCalls: toolUses.map((use) => ({ tool: use.tool, input: use.input, result: use.text, isError: !!use.isError })),
});

const read = <A>(call: () => Promise<A>): Effect.Effect<A, SessionError> =>
  Effect.mapError(attempt(call), ({ message }) => new SessionError({ message: `cannot read the thread: ${message}` }));

/** The main thread, or with `agentId` a subagent's. */
export const sessionOf = (host: HostCalls, agentId?: string): Session["Type"] => ({
  messages: read(async () => {
    const rows = await host.session.messages({ agentId });
    if (!Array.isArray(rows)) throw new Error(rows.deny);
    return rows.map(messageOf).filter(({ text, toolCalls }) => text !== "" || toolCalls.length > 0);
  }),
  identity: read(async () => ({ threadId: await host.session.id(), project: await host.session.root() })),
});
