import * as Data from "effect/Data";

export class InstallError extends Data.TaggedError("InstallError")<{
  /** `refused`: something of the user's is in the way, and nothing was changed. `host`: the host's own command failed. */
  readonly reason: "refused" | "host";
  readonly message: string;
}> {}

export const refused = (message: string): InstallError => new InstallError({ reason: "refused", message });
