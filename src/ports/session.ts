import * as Context from "effect/Context";
import * as Data from "effect/Data";
import type * as Effect from "effect/Effect";
import type { Message } from "../core/domain/message.ts";

export interface SessionIdentity {
  readonly threadId: string;
  /** The project's root folder. */
  readonly project: string;
}

/** The thread whose record goes with a transcript, and how many of that record's prompts the transcript has had. */
export interface Bookmark {
  readonly threadId: string;
  /** Absent where the host does not say. */
  readonly prompts?: number;
}

export class SessionError extends Data.TaggedError("SessionError")<{ readonly message: string }> {}

/** The agent's thread. Its messages are read-only. */
export class Session extends Context.Tag("trimtab/Session")<
  Session,
  {
    readonly messages: Effect.Effect<ReadonlyArray<Message>, SessionError>;
    readonly identity: Effect.Effect<SessionIdentity, SessionError>;
    /** Where the host can keep one with the transcript: it goes to a fork, and back with a rewind. */
    readonly bookmark?: {
      readonly get: Effect.Effect<Bookmark | undefined, SessionError>;
      readonly set?: (bookmark: Bookmark) => Effect.Effect<void, SessionError>;
    };
  }
>() {}
