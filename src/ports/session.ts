import * as Context from "effect/Context";
import * as Data from "effect/Data";
import type * as Effect from "effect/Effect";
import type { Message } from "../core/domain/message.ts";

export interface SessionIdentity {
  readonly threadId: string;
  /** The project's root folder. */
  readonly project: string;
}

export class SessionError extends Data.TaggedError("SessionError")<{ readonly message: string }> {}

/** The agent's thread. Its messages are read-only. */
export class Session extends Context.Tag("trimtab/Session")<
  Session,
  {
    readonly messages: Effect.Effect<ReadonlyArray<Message>, SessionError>;
    readonly identity: Effect.Effect<SessionIdentity, SessionError>;
    /** The thread whose record goes with this transcript, where the host can keep that and hands it on to a fork. */
    readonly recordOwner?: {
      readonly get: Effect.Effect<string | undefined, SessionError>;
      readonly set: (threadId: string) => Effect.Effect<void, SessionError>;
    };
  }
>() {}
