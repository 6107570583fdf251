import * as Effect from "effect/Effect";
import { Store } from "../../ports/store.ts";
import { UserFiles } from "../../ports/user-files.ts";
import { type ClaudeTarget, pluginEditsOf, pluginSteps, removePluginSteps, settingsFileOf } from "./claude-steps.ts";
import { codexEditsOf } from "./codex-edits.ts";
import { commitHookSteps, removeCommitHookSteps } from "./commit-hook-steps.ts";
import { COPY_KEY, copySteps, isForeign } from "./copy-steps.ts";
import type { Edit } from "./edit.ts";
import { loadReceipt, RECEIPT_KEY } from "./receipt.ts";
import { editSteps, undoSteps } from "./settings-steps.ts";
import type { InstallEffect, Step } from "./step.ts";

/** What to install. An absent part is left as it is. */
export interface Wanted {
  readonly packageRoot: string;
  readonly version: string;
  readonly claude:
    | (ClaudeTarget & { readonly softDeny: ReadonlyArray<string>; readonly hasOutputStyle: boolean })
    | undefined;
  readonly codex: { readonly folder: string; readonly hasAdvisor: boolean } | undefined;
  readonly commitLines: ReadonlyArray<string> | undefined;
}

const claudeEditsOf = (
  { folder, softDeny, hasOutputStyle }: NonNullable<Wanted["claude"]>,
  copy: string,
): Array<Edit> => {
  const file = settingsFileOf(folder);
  return [
    ...pluginEditsOf(folder, copy),
    // A list replaces the host's own entries unless it names them as "$defaults".
    ...softDeny.map((value) => ({ file, path: ["autoMode", "soft_deny"], value, listStart: ["$defaults"] })),
    ...(hasOutputStyle ? [{ file, path: ["outputStyle"], value: "trimtab:plain" }] : []),
  ];
};

/** The steps that are still to do: none when all is installed and current. */
export const installPlan = ({
  packageRoot,
  version,
  claude,
  codex,
  commitLines,
}: Wanted): InstallEffect<ReadonlyArray<Step>> =>
  Effect.gen(function* () {
    yield* loadReceipt;
    const copy = yield* (yield* Store).pathOf(COPY_KEY);
    // Read first: no host command runs on a settings file that does not parse.
    const edits = yield* editSteps([
      ...(claude ? claudeEditsOf(claude, copy) : []),
      ...(codex ? codexEditsOf(codex.folder, copy, codex.hasAdvisor) : []),
    ]);
    return [
      ...(yield* copySteps(packageRoot, copy, version)),
      ...(claude ? yield* pluginSteps(claude, copy, version) : []),
      ...edits,
      ...(commitLines ? yield* commitHookSteps(commitLines) : []),
    ];
  });

/** What trimtab keeps in the state folder is named here, so that a purge of a shared folder takes nothing else. */
const purgeSteps = (names: ReadonlyArray<string>): InstallEffect<ReadonlyArray<Step>> =>
  Effect.gen(function* () {
    const [store, files] = yield* Effect.all([Store, UserFiles]);
    const present = (yield* store.list(".")).filter(({ name }) => names.includes(name));
    return yield* Effect.forEach(present, ({ name }) =>
      Effect.map(store.pathOf(name), (path) => ({ summary: `remove ${path}`, apply: files.remove(path) })),
    );
  });

/** The steps that undo the receipt, and then remove the copy, the receipt and the state folder's entries in `purged`. */
export const uninstallPlan = (
  targetOf: (folder: string) => ClaudeTarget | undefined,
  purged: ReadonlyArray<string>,
): InstallEffect<ReadonlyArray<Step>> =>
  Effect.gen(function* () {
    const receipt = yield* loadReceipt;
    const edits = yield* undoSteps(receipt);
    const plugins = yield* Effect.forEach(
      receipt.claudeFolders.flatMap((folder) => targetOf(folder) ?? []),
      removePluginSteps,
    );
    const hooks = yield* Effect.forEach(receipt.commitHooks, removeCommitHookSteps);
    const copy = (yield* isForeign(yield* (yield* Store).pathOf(COPY_KEY))) ? [] : [COPY_KEY];
    return [...plugins.flat(), ...edits, ...hooks.flat(), ...(yield* purgeSteps([...copy, RECEIPT_KEY, ...purged]))];
  });
