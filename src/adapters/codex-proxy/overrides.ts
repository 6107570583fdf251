import type { CodexAbility } from "../../core/domain/settings/codex.ts";
import type { Settings } from "../../core/domain/settings.ts";
import type { CodexArguments } from "./arguments.ts";
import type { Configuration } from "./upstream.ts";

/** Every Codex behind the proxy gets these. */
export const BEHIND_A_PROXY: ReadonlyArray<string> = [
  // A body in zstd could not be read.
  "features.enable_request_compression=false",
  // With the proxy gone, Codex would wait for it for ever.
  "features.unbounded_connection_retries=false",
];

/** Puts the subagent tools inside `exec`, where the lean start can cut them to their names. */
const NESTED_AGENT_TOOLS = "features.multi_agent_v2.non_code_mode_only=false";

const DROPS: Readonly<Record<CodexAbility, string>> = {
  agents: "agents.enabled=false",
  web: 'web_search="disabled"',
  questions: "tools.experimental_request_user_input.enabled=false",
  skills: "skills.include_instructions=false",
  sleep: "features.sleep_tool=false",
};

const keyOf = (override: string): string => override.split("=")[0]?.trim() ?? "";

/** What makes the start lean, and what drops abilities. A key that the user sets on the command line stays theirs. */
export const leanOverridesOf = (settings: Settings, { overrides }: CodexArguments): ReadonlyArray<string> => {
  const isNested = settings.lean && !settings.leanKeepTools.some((name) => name.trim().startsWith("collaboration"));
  const wanted = [
    ...(isNested ? [NESTED_AGENT_TOOLS] : []),
    ...settings.codexDrop.map((name) => DROPS[name as CodexAbility]),
  ];
  return wanted.filter((override) => !overrides.map(keyOf).includes(keyOf(override)));
};

/** That feature can be a switch or a table, and ours would replace the user's switch. So where they set it, we do not. */
export const besideUsersOwn = (
  lean: ReadonlyArray<string>,
  { layers, profile }: Configuration,
  args: ReadonlyArray<string>,
): ReadonlyArray<string> => {
  const own = JSON.stringify([layers.filter(({ kind }) => kind !== "sessionFlags"), profile, args]);
  return lean.filter((override) => override !== NESTED_AGENT_TOOLS || !own.includes("multi_agent_v2"));
};
