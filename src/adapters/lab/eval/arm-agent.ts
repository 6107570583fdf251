import * as Effect from "effect/Effect";
import { type Settings, settingsOf } from "../../../core/domain/settings.ts";
import type { Arm, Case } from "../../../core/eval/case.ts";
import { makeRecorder } from "../../../core/ledger/recorder.ts";
import type { Agent } from "../../../ports/agent.ts";
import { Ledger } from "../../../ports/ledger.ts";
import { Store } from "../../../ports/store.ts";
import * as ClaudeAgent from "../../claude-cli/agent.ts";
import * as CodexAgent from "../../codex-cli/agent.ts";
import { putBehindProxy } from "../../codex-proxy/launch.ts";
import * as NodeStore from "../../node/store.ts";
import type { Workspace } from "./workspace.ts";

const flagsOf = (name: string, values: ReadonlyArray<string | number | undefined>): ReadonlyArray<string> =>
  values.flatMap((value) => (value === undefined ? [] : `--${name}=${value}`));

/** A run that cannot have its proxy fails: going on without would measure the other arm. */
const proxyOf = (given: Partial<Settings>, state: string) => {
  const [store, recorder] = [NodeStore.make(state), makeRecorder()];
  return (launch: CodexAgent.CodexLaunch) =>
    putBehindProxy(launch, { rewriting: { settings: settingsOf(given).settings, isMetered: false } }).pipe(
      Effect.provideService(Store, store),
      Effect.provideService(Ledger, { record: (entry) => recorder.record(store, "", entry) }),
    );
};

/** The agent of one run, as its case and its arm set it up. */
export const agentOf = (it: Case, arm: Arm, { folder: cwd, env, state }: Workspace): Agent["Type"] =>
  arm.agent === "codex"
    ? CodexAgent.make({ cwd, env, args: arm.flags, proxy: arm.proxy && proxyOf(arm.proxy, state) })
    : ClaudeAgent.make({
        cwd,
        env,
        // Every option is given, so that none comes from the user's own installation.
        plugin: arm.plugin && settingsOf(arm.plugin).settings,
        allowedTools: it.allowedTools,
        args: [
          // The case's list of tools decides, whatever mode the user works in. An arm's own flag comes later, and wins.
          "--permission-mode=manual",
          ...flagsOf("disallowedTools", it.disallowedTools),
          ...flagsOf("add-dir", it.addedFolders),
          ...flagsOf("max-turns", [it.maxTurns]),
          ...flagsOf("append-system-prompt", [it.appendedSystemPrompt]),
          ...flagsOf("plugin-dir", arm.pluginFolders),
          ...arm.flags,
        ],
      });
