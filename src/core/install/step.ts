import * as Effect from "effect/Effect";
import type { Shell } from "../../ports/shell.ts";
import type { Store, StoreError } from "../../ports/store.ts";
import { UserFiles, type UserFilesError } from "../../ports/user-files.ts";
import type { InstallError } from "./error.ts";

export type InstallEffect<A> = Effect.Effect<A, InstallError | StoreError | UserFilesError, Shell | Store | UserFiles>;

/** One change of a plan. Planning only reads, so the whole plan can be shown, or refused, before anything changes. */
export interface Step {
  readonly summary: string;
  readonly apply: InstallEffect<void>;
}

/** For what is in place already but is not in the receipt, as with synced settings or after a receipt was lost. */
export const recordingStep = (what: string, apply: Step["apply"]): Step => ({
  summary: `record ${what}, so that uninstall takes it back`,
  apply,
});

export interface Removal {
  readonly steps: ReadonlyArray<Step>;
  /** A line for each thing that the steps leave behind. */
  readonly left: ReadonlyArray<string>;
}

/** For a file that is only compared with a text of ours. One that is no UTF-8, such as a compiled hook, reads as empty. */
export const readToCompare = (path: string): InstallEffect<string | undefined> =>
  Effect.catchIf(
    Effect.flatMap(UserFiles, (files) => files.read(path)),
    ({ reason }) => reason === "not-utf8",
    () => Effect.succeed(""),
  );
