import * as Either from "effect/Either";
import { API_VARIABLES, OWN_KEY } from "../domain/api-variables.ts";
import { settingsOf } from "../domain/settings.ts";
import type { InstalledPlugin } from "./claude-steps.ts";
import { CODEX_HOOK_COUNT } from "./codex-edits.ts";
import { type Finding, findingOf } from "./diagnosis.ts";
import type { HostVersion } from "./host-version.ts";
import type { Receipt } from "./receipt.ts";

export const isForCodex = ({ edits }: Receipt): boolean => edits.some(({ file }) => file.endsWith("/hooks.json"));

export const claudeFindingOf = (host: HostVersion, receipt: Receipt): Finding => {
  const isUnwanted = isForCodex(receipt) && receipt.claudeFolders.length === 0;
  return Either.isRight(host)
    ? findingOf("Claude Code", "ok", host.right)
    : findingOf("Claude Code", isUnwanted ? "note" : "failed", host.left.message);
};

/** How the user's own Claude Code stands. */
export interface ClaudeSetup {
  readonly plugin: InstalledPlugin | undefined;
  readonly settingsFile: string;
  readonly hasHooksDisabled: boolean;
  /** The plugin's options, undecoded. */
  readonly options: Readonly<Record<string, unknown>>;
  readonly isCopyCurrent: boolean;
}

export const installFindingOf = (setup: ClaudeSetup): Finding => {
  const { plugin, settingsFile, hasHooksDisabled, options, isCopyCurrent } = setup;
  const failed = (detail: string) => findingOf("install", "failed", detail);
  if (plugin === undefined) return failed("plain claude does not have the plugin: run trimtab install");
  if (plugin.enabled === false) return failed(`it is disabled: run claude plugin enable ${plugin.id}`);
  if (hasHooksDisabled) return failed(`disableAllHooks is set in ${settingsFile}`);
  if (plugin.readFromFolder === undefined) return failed("the installed copy is gone: run trimtab install");
  const { problems } = settingsOf(options);
  if (problems.length > 0) return failed(`in ${settingsFile}, ${problems.join("; ")}`);
  return isCopyCurrent
    ? findingOf("install", "ok", `trimtab ${plugin.version}`)
    : findingOf(
        "install",
        "note",
        `the installed copy (${plugin.version}) differs from this one: trimtab install upgrades it`,
      );
};

export interface CodexSetup {
  readonly host: HostVersion;
  readonly receipt: Receipt;
  readonly hasCopy: boolean;
  /** Our hooks as Codex lists them, if it did. */
  readonly hooks: ReadonlyArray<{ readonly trustStatus: string; readonly enabled: boolean }> | undefined;
}

export const codexFindingOf = ({ host, receipt, hasCopy, hooks }: CodexSetup): Finding => {
  const found = (status: Finding["status"], detail: string) => findingOf("Codex", status, detail);
  if (Either.isLeft(host)) {
    const { reason, message } = host.left;
    return reason === "too-old" && isForCodex(receipt)
      ? found("failed", message)
      : found("note", `${message}; only --agent codex needs it`);
  }
  const version = host.right;
  if (!isForCodex(receipt)) return found("ok", `${version}; trimtab install --codex would add the hooks`);
  if (!hasCopy) return found("failed", "the copy that its hooks run is gone: run trimtab install --codex");
  if (hooks === undefined) return found("note", `${version}, which did not list its hooks`);
  if (hooks.length === 0) return found("note", `${version}, without our hooks: run trimtab install --codex`);
  if (hooks.length < CODEX_HOOK_COUNT)
    return found("note", `${version}, without some of our hooks: run trimtab install --codex`);
  const untrusted = hooks.filter(({ trustStatus }) => trustStatus !== "trusted").length;
  const disabled = hooks.filter(({ enabled }) => !enabled).length;
  const skips = (count: number, until: string) =>
    found("note", `${version} skips ${count} of our hooks until you ${until} them: start codex and open /hooks`);
  if (untrusted > 0) return skips(untrusted, "trust");
  return disabled > 0 ? skips(disabled, "enable") : found("ok", `${version}, with ${hooks.length} trusted hooks`);
};

const { openai, anthropic } = API_VARIABLES;
const KEY_VARIABLES = [OWN_KEY, openai.keyVariable, anthropic.keyVariable, anthropic.tokenVariable];

export const keyFindingOf = (env: Readonly<Record<string, string | undefined>>): Finding => {
  const named = KEY_VARIABLES.filter((name) => env[name]);
  return named.length > 0
    ? findingOf("API key", "ok", `${named.join(", ")} (set, not tried)`)
    : findingOf("API key", "note", "none is set; only the openai and anthropic backends need one");
};
