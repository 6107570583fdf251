import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { Store } from "../../ports/store.ts";
import { UserFiles } from "../../ports/user-files.ts";
import { type ClaudeTarget, pluginEditsOf, removePluginSteps, settingsFileOf } from "./claude-steps.ts";
import { commitHookRemoval } from "./commit-hook-steps.ts";
import { COPY_KEY, isForeign } from "./copy-steps.ts";
import { asFound, isMade, isSameEdit } from "./edit.ts";
import { purgePlan } from "./purge-steps.ts";
import { amendReceipt, EMPTY_RECEIPT, loadReceipt, RECEIPT_KEY, type Receipt } from "./receipt.ts";
import { readDocument, undoSteps } from "./settings-steps.ts";
import type { InstallEffect, Removal, Step } from "./step.ts";

export interface Unwanted {
  /** The Claude Code configuration folder now in use. */
  readonly claudeFolder: string;
  /** Absent when `claude` does not run. */
  readonly targetOf: ((folder: string) => ClaudeTarget) | undefined;
  /** The user's data in the state folder goes too. */
  readonly isPurge: boolean;
}

/** Settings that point at the copy must not outlast it, even if the receipt is lost or never listed them. */
const withFoundPlugin = (receipt: Receipt, folder: string, copy: string): InstallEffect<Receipt> =>
  Effect.match(readDocument(settingsFileOf(folder)), {
    onFailure: () => receipt,
    onSuccess: (document) => {
      const edits = pluginEditsOf(folder, copy);
      if (!isMade(document, edits[0])) return receipt;
      return {
        ...receipt,
        claudeFolders: Arr.union(receipt.claudeFolders, [folder]),
        edits: [...receipt.edits, ...Arr.differenceWith(isSameEdit)(edits, receipt.edits).map(asFound)],
      };
    },
  });

const removalSteps = (names: ReadonlyArray<string>): InstallEffect<ReadonlyArray<Step>> =>
  Effect.gen(function* () {
    const [store, files] = yield* Effect.all([Store, UserFiles]);
    const present = (yield* store.list(".")).filter(({ name }) => names.includes(name));
    const paths = yield* Effect.forEach(present, ({ name }) => store.pathOf(name));
    return paths.map((path) => ({ summary: `remove ${path}`, apply: files.remove(path) }));
  });

/** The steps that undo the receipt, and then remove the copy and the receipt. */
export const uninstallPlan = ({ claudeFolder, targetOf, isPurge }: Unwanted): InstallEffect<Removal> =>
  Effect.gen(function* () {
    const copy = yield* (yield* Store).pathOf(COPY_KEY);
    const receipt = yield* withFoundPlugin(yield* loadReceipt, claudeFolder, copy);
    const edits = yield* undoSteps(receipt);
    const plugins = targetOf ? yield* Effect.forEach(receipt.claudeFolders.map(targetOf), removePluginSteps) : [];
    const hooks = yield* Effect.forEach(receipt.commitHooks, commitHookRemoval);

    // Only the host can forget a plugin, so without it the receipt keeps those folders for a later run.
    const waiting = targetOf ? [] : receipt.claudeFolders;
    const keepWaiting = {
      summary: "keep the receipt, for the plugin's registration alone",
      apply: amendReceipt(() => ({ ...EMPTY_RECEIPT, blankFiles: undefined, claudeFolders: waiting })),
    };
    const isKept = waiting.length > 0;
    const own = [...((yield* isForeign(copy)) ? [] : [COPY_KEY]), ...(isKept ? [] : [RECEIPT_KEY])];
    const purge = isPurge ? yield* purgePlan : { steps: [], left: [] };
    return {
      steps: [
        ...plugins.flat(),
        ...edits,
        ...hooks.flatMap(({ steps }) => steps),
        ...(isKept && edits.length + hooks.length > 0 ? [keepWaiting] : []),
        ...(yield* removalSteps(own)),
        ...purge.steps,
      ],
      left: [
        ...waiting.map((folder) => `the plugin stays registered in ${folder}. Uninstall again once claude runs`),
        ...hooks.flatMap(({ left }) => left),
        ...purge.left,
      ],
    };
  });
