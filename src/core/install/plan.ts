import * as Effect from "effect/Effect";
import { Store } from "../../ports/store.ts";
import { type ClaudeTarget, pluginEditsOf, pluginSteps, settingsFileOf } from "./claude-steps.ts";
import { codexEditsOf } from "./codex-edits.ts";
import { commitHookSteps } from "./commit-hook-steps.ts";
import { COPY_KEY, copySteps } from "./copy-steps.ts";
import type { Edit } from "./edit.ts";
import { editSteps } from "./settings-steps.ts";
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
