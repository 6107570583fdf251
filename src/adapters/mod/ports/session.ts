import type { SessionMessage, SessionMessagesArgs } from "claude-code";
import * as Effect from "effect/Effect";
import type { Message } from "../../../core/domain/message.ts";
import { type Session, SessionError } from "../../../ports/session.ts";
import { attempt, type HostCalls } from "../host.ts";

type Range = Pick<SessionMessagesArgs, "agentId" | "last" | "after">;

const messageOf = ({ role, text, toolUses }: SessionMessage): Message => ({
  role,
  text,
  toolCalls: toolUses.map((use) => ({ tool: use.tool, input: use.input, result: use.text, isError: !!use.isError })),
});

const messagesOf = (rows: ReadonlyArray<SessionMessage>): ReadonlyArray<Message> =>
  rows.map(messageOf).filter(({ text, toolCalls }) => text !== "" || toolCalls.length > 0);

const rowsOf = async ({ session }: HostCalls, range: Range): Promise<ReadonlyArray<SessionMessage>> => {
  const rows = await session.messages(range);
  if (!Array.isArray(rows)) throw new Error(rows.deny);
  return rows;
};

const read = <A>(call: () => Promise<A>): Effect.Effect<A, SessionError> =>
  Effect.mapError(attempt(call), ({ message }) => new SessionError({ message: `cannot read the thread: ${message}` }));

/** The main thread, or with `agentId` a subagent's. */
export const sessionOf = (host: HostCalls, agentId?: string): Session["Type"] => ({
  messages: read(async () => messagesOf(await rowsOf(host, { agentId }))),
  identity: read(async () => {
    const [threadId, project] = await Promise.all([host.session.id(), host.session.root()]);
    return { threadId, project };
  }),
  bookmark: {
    get: read(async () => {
      const [threadId, prompts = 0] = String((await host.recordOwner.get()) ?? "").split(" ");
      return threadId ? { threadId, prompts: Number(prompts) } : undefined;
    }),
    set: ({ threadId, prompts }) => Effect.asVoid(read(() => host.recordOwner.set(`${threadId} ${prompts}`))),
  },
});

/** The most that the host gives in one read. Naming a number is what makes it give each row's id. */
const MAX_ROWS = 4_096;

interface Seen {
  /** The id of the last row. */
  readonly anchor: string | undefined;
  readonly messages: ReadonlyArray<Message>;
}

const NOTHING_SEEN: Seen = { anchor: undefined, messages: [] };

export interface Follower {
  /** For use between turns: the host does not give a row again once its tool call has been answered. */
  readonly sessionOf: (host: HostCalls) => Session["Type"];
  readonly forget: () => void;
}

/** Keeps the main thread, so that a read asks only for new rows. A rewind takes the anchor away, and all is read again. */
export const makeFollower = (): Follower => {
  let seen = NOTHING_SEEN;
  const follow = async (host: HostCalls): Promise<ReadonlyArray<Message>> => {
    const { anchor, messages } = seen;
    const added = anchor === undefined ? undefined : await rowsOf(host, { after: anchor }).catch(() => undefined);
    const rows = added ?? (await rowsOf(host, { last: MAX_ROWS }));
    const kept = added ? { anchor, messages } : NOTHING_SEEN;
    seen = { anchor: rows.at(-1)?.uuid ?? kept.anchor, messages: [...kept.messages, ...messagesOf(rows)] };
    return seen.messages;
  };
  return {
    sessionOf: (host) => ({ ...sessionOf(host), messages: read(() => follow(host)) }),
    forget: () => {
      seen = NOTHING_SEEN;
    },
  };
};
