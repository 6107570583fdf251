import * as Effect from "effect/Effect";
import { version } from "../../package.json";
import { listCodexHooks } from "../adapters/codex-hooks/trust.ts";
import { runTrial } from "../adapters/doctor/trial.ts";
import { PACKAGE_ROOT, PLUGIN_FOLDER } from "../adapters/node/package-paths.ts";
import { settingsOf } from "../core/domain/settings.ts";
import { installedPlugin, settingsFileOf } from "../core/install/claude-steps.ts";
import { COPY_KEY, copySteps } from "../core/install/copy-steps.ts";
import { type Finding, findingOf, trialFindingsOf } from "../core/install/diagnosis.ts";
import { loadReceipt } from "../core/install/receipt.ts";
import { readDocument } from "../core/install/settings-steps.ts";
import { EXPECTED_IDS, KNOWN_IDS } from "../core/lean/known-ids.ts";
import { Store, writableFolder } from "../ports/store.ts";
import { loadSettings } from "./configuration.ts";
import type { CliServices } from "./layers.ts";
import { claudeTargetOf, installedOptionsOf, onThisMachine, versionOfHost } from "./setup.ts";

type Examination = Effect.Effect<ReadonlyArray<Finding>, never, CliServices>;

/** An error is the check's finding, so one fault does not hide the rest. */
const examining = (check: string, work: Effect.Effect<ReadonlyArray<Finding>, Error, CliServices>): Examination =>
  Effect.catchAll(work, ({ message }) => Effect.succeed([findingOf(check, "failed", message)]));

const state = Effect.map(Effect.all([writableFolder, loadSettings, loadReceipt]), ([folder]) => [
  findingOf("state folder", "ok", folder),
]);

/** How the user's own Claude Code stands, and the plugin folder that it would load. */
const installation = Effect.gen(function* () {
  const target = claudeTargetOf();
  const file = settingsFileOf(target.folder);
  const settings = yield* readDocument(file);
  const plugin = yield* installedPlugin(target);
  const found = (status: Finding["status"], detail: string, folder = PLUGIN_FOLDER) => ({
    findings: [findingOf("install", status, detail)],
    folder,
  });
  if (plugin === undefined) return found("failed", "plain claude does not have the plugin: run trimtab install");
  if (plugin.enabled === false) return found("failed", `it is disabled: run claude plugin enable ${plugin.id}`);
  if (settings.at(["disableAllHooks"]) === true) return found("failed", `disableAllHooks is set in ${file}`);
  const { readFromFolder: folder } = plugin;
  if (folder === undefined) return found("failed", "the installed copy is gone: run trimtab install");
  const [problem] = settingsOf(yield* installedOptionsOf(target.folder)).problems;
  if (problem !== undefined) return found("failed", `in ${file}, ${problem}`, folder);
  const isCurrent = (yield* copySteps(PACKAGE_ROOT, yield* (yield* Store).pathOf(COPY_KEY), version)).length === 0;
  return isCurrent
    ? found("ok", `trimtab ${plugin.version}`, folder)
    : found(
        "note",
        `the installed copy (${plugin.version}) differs from this one: trimtab install upgrades it`,
        folder,
      );
});

/** The hosts that install was run for. A damaged receipt is the state folder's finding. */
const installedFor = Effect.match(loadReceipt, {
  onSuccess: ({ claudeFolders, edits }) => ({
    claude: claudeFolders.length > 0,
    codex: edits.some(({ file }) => file.endsWith("/hooks.json")),
  }),
  onFailure: () => ({ claude: false, codex: false }),
});

const claude = Effect.gen(function* () {
  const hostVersion = yield* versionOfHost("claude");
  if (hostVersion === undefined) {
    const hosts = yield* installedFor;
    return [findingOf("Claude Code", hosts.codex && !hosts.claude ? "note" : "failed", "claude was not found on PATH")];
  }
  const { findings, folder } = yield* Effect.catchAll(onThisMachine(installation), ({ message }) =>
    Effect.succeed({ findings: [findingOf("install", "failed", message)], folder: PLUGIN_FOLDER }),
  );
  const trial = Effect.map(runTrial(folder), (it) => trialFindingsOf(it, KNOWN_IDS, EXPECTED_IDS));
  return [findingOf("Claude Code", "ok", hostVersion), ...findings, ...(yield* examining("plugin", trial))];
});

const codex = Effect.gen(function* () {
  const hostVersion = yield* versionOfHost("codex");
  const found = (status: Finding["status"], detail: string) => [findingOf("Codex", status, detail)];
  if (hostVersion === undefined) return found("note", "not on PATH; only --agent codex needs it");
  if (!(yield* installedFor).codex) {
    return found("ok", `${hostVersion}; trimtab install --codex would add the hooks`);
  }
  const hooks = yield* listCodexHooks(process.env);
  if (hooks === undefined) return found("note", `${hostVersion}, which did not list its hooks`);
  if (hooks.length === 0) return found("note", `${hostVersion}, without our hooks: run trimtab install --codex`);
  const untrusted = hooks.filter(({ trustStatus }) => trustStatus !== "trusted").length;
  return untrusted === 0
    ? found("ok", `${hostVersion}, with ${hooks.length} trusted hooks`)
    : found("note", `${hostVersion} skips ${untrusted} of our hooks until you trust them: start codex and open /hooks`);
});

const KEY_VARIABLES = ["TRIMTAB_API_KEY", "OPENAI_API_KEY", "ANTHROPIC_API_KEY"];

const keys = Effect.sync(() => {
  const named = KEY_VARIABLES.filter((name) => process.env[name]);
  return [
    named.length > 0
      ? findingOf("API key", "ok", `${named.join(", ")} (set, not tried)`)
      : findingOf("API key", "note", "none is set; only the openai and anthropic backends need one"),
  ];
});

/** All that `doctor` checks, in the order shown. */
export const examine: Examination = Effect.map(
  Effect.all([claude, examining("state folder", state), codex, keys], { concurrency: 2 }),
  (groups) => groups.flat(),
);
