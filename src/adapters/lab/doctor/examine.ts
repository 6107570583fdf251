import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { version } from "../../../../package.json";
import type { Settings } from "../../../core/domain/settings.ts";
import { installedOptions, installedPlugin, settingsFileOf } from "../../../core/install/claude-steps.ts";
import { COPY_KEY, copySteps, hasCopy } from "../../../core/install/copy-steps.ts";
import { type Finding, findingOf, GUARD_FINDING, trialFindingsOf } from "../../../core/install/diagnosis.ts";
import { askVersion } from "../../../core/install/host-version.ts";
import { seatsGuard, wayOutOf } from "../../../core/install/managed.ts";
import { EMPTY_RECEIPT, loadReceipt } from "../../../core/install/receipt.ts";
import { readDocument } from "../../../core/install/settings-steps.ts";
import {
  claudeFindingOf,
  codexFindingOf,
  installFindingOf,
  isForCodex,
  keyFindingOf,
} from "../../../core/install/setup-findings.ts";
import { EXPECTED_IDS, KNOWN_IDS } from "../../../core/lean/known-ids.ts";
import type { Shell } from "../../../ports/shell.ts";
import { Store, writableFolder } from "../../../ports/store.ts";
import { claudeTargetOf } from "../../claude-cli/target.ts";
import { listCodexHooks } from "../../codex-hooks/trust.ts";
import { readManagedSettings } from "../../node/managed-settings.ts";
import { PACKAGE_ROOT, PLUGIN_FOLDER } from "../../node/package-paths.ts";
import * as NodeUserFiles from "../../node/user-files.ts";
import { examineProxy } from "./codex-proxy.ts";
import { runTrial } from "./trial.ts";

/** Reads config.json. */
type Configuration = Effect.Effect<Settings, Error, Shell | Store>;
type Examination = Effect.Effect<ReadonlyArray<Finding>, never, Shell | Store>;

/** An error is the check's finding, so one fault does not hide the rest. */
const examining = (check: string, work: Effect.Effect<ReadonlyArray<Finding>, Error, Shell | Store>): Examination =>
  Effect.catchAll(work, ({ message }) => Effect.succeed([findingOf(check, "failed", message)]));

const state = (configuration: Configuration) =>
  Effect.map(Effect.all([writableFolder, configuration, loadReceipt]), ([folder]) => [
    findingOf("state folder", "ok", folder),
  ]);

/** A damaged receipt or config.json is the state folder's finding. */
const receipt = Effect.orElseSucceed(loadReceipt, () => EMPTY_RECEIPT);

/** The findings on the user's own Claude Code, and the plugin folder that it would load. */
const installation = Effect.gen(function* () {
  const target = claudeTargetOf();
  const settingsFile = settingsFileOf(target.folder);
  const hasHooksDisabled = (yield* readDocument(settingsFile)).at(["disableAllHooks"]) === true;
  const plugin = yield* installedPlugin(target);
  const options = yield* installedOptions(target.folder);
  const isCopyCurrent = (yield* copySteps(PACKAGE_ROOT, yield* (yield* Store).pathOf(COPY_KEY), version)).length === 0;
  return {
    findings: [installFindingOf({ plugin, settingsFile, hasHooksDisabled, options, isCopyCurrent })],
    folder: plugin?.readFromFolder ?? PLUGIN_FOLDER,
  };
}).pipe(Effect.provide(NodeUserFiles.layer));

const claude = Effect.gen(function* () {
  const host = yield* askVersion("claude");
  const finding = claudeFindingOf(host, yield* receipt);
  if (Either.isLeft(host)) return [finding];
  const { findings, folder } = yield* Effect.catchAll(installation, ({ message }) =>
    Effect.succeed({ findings: [findingOf("install", "failed", message)], folder: PLUGIN_FOLDER }),
  );
  const managed = yield* readManagedSettings("claude");
  const [isGuarded, wayOut] = [seatsGuard(managed), wayOutOf(managed)];
  const trial = Effect.map(runTrial(folder, isGuarded), (it) => trialFindingsOf(it, KNOWN_IDS, EXPECTED_IDS));
  const proof = wayOut ? [findingOf("plugin", "note", `not tried, and ${wayOut}`)] : yield* examining("plugin", trial);
  return [finding, ...findings, ...(isGuarded ? [GUARD_FINDING] : []), ...proof];
});

const codex = Effect.gen(function* () {
  const setup = yield* Effect.all({ host: askVersion("codex"), receipt, hasCopy });
  const hooks = isForCodex(setup.receipt) ? yield* listCodexHooks(process.env) : undefined;
  const finding = codexFindingOf({ ...setup, hooks });
  if (Either.isLeft(setup.host)) return [finding];
  const wayOut = wayOutOf(yield* readManagedSettings("codex"));
  return [
    finding,
    wayOut ? findingOf("Codex proxy", "note", `not tried, and ${wayOut}`) : yield* examineProxy(process.env),
  ];
});

/** All that `doctor` checks, in the order shown. */
export const examine = (configuration: Configuration): Examination =>
  Effect.map(
    Effect.all([claude, examining("state folder", state(configuration)), codex], { concurrency: 2 }),
    (groups) => [...groups.flat(), keyFindingOf(process.env)],
  );
