import * as Context from "effect/Context";
import * as Data from "effect/Data";
import type * as Effect from "effect/Effect";

export class UserFilesError extends Data.TaggedError("UserFilesError")<{
  readonly reason: "not-utf8" | "refused";
  readonly message: string;
}> {}

/** Text files anywhere on the machine, by absolute path: what install and uninstall change. */
export class UserFiles extends Context.Tag("trimtab/UserFiles")<
  UserFiles,
  {
    /** The whole text, with any byte-order mark, so that writing it gives the same bytes. */
    readonly read: (path: string) => Effect.Effect<string | undefined, UserFilesError>;
    /** Replaces the text at once. A link stays a link, and a file keeps its mode unless one is given. */
    readonly write: (path: string, text: string, mode?: number) => Effect.Effect<void, UserFilesError>;
    /** Where a path's links lead, even to a file that is not there. Writing or removing by such a link would replace it. */
    readonly linkEndOf: (path: string) => Effect.Effect<string>;
    readonly move: (from: string, to: string) => Effect.Effect<void, UserFilesError>;
    /** Removes a file, or a folder with all in it. A missing one is no fault. */
    readonly remove: (path: string) => Effect.Effect<void, UserFilesError>;
    /** Removes a folder that holds nothing, and leaves anything else. */
    readonly removeIfEmpty: (folder: string) => Effect.Effect<void>;
    readonly namesIn: (folder: string) => Effect.Effect<ReadonlyArray<string>, UserFilesError>;
    /** The files below a folder, by relative path. A missing folder has none. */
    readonly below: (folder: string) => Effect.Effect<ReadonlyArray<string>, UserFilesError>;
  }
>() {}
