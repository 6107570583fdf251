import { API_VARIABLES, OWN_KEY } from "../domain/api-variables.ts";
import { quote } from "../readers/shell/quote.ts";
import type { Edit } from "./edit.ts";

/** Seconds that each hook may take. Stop runs a goal's checks, which have limits of their own. Codex gives Interrupt no more. */
const HOOK_TIMEOUTS = { SessionStart: 30, UserPromptSubmit: 30, SubagentStart: 30, Stop: 3600, Interrupt: 3 };

export const CODEX_HOOK_COUNT = Object.keys(HOOK_TIMEOUTS).length;

/** Codex hands an MCP server only the variables that are named. */
const PASSED_ON = [
  "TRIMTAB_HOME",
  OWN_KEY,
  "XDG_STATE_HOME",
  "CODEX_HOME",
  ...Object.values(API_VARIABLES).flatMap((api) => Object.values(api)),
];

/**
 * The hooks and the MCP server for Codex. `node` is found on PATH and the copy's path is stable, so an upgrade of either
 * changes no hook, and the trust that the user gave it holds. That trust is never written here.
 */
export const codexEditsOf = (folder: string, copy: string, hasAdvisor: boolean): ReadonlyArray<Edit> => {
  const cli = `${copy}/dist/cli.js`;
  const hooks = Object.entries(HOOK_TIMEOUTS).map(([event, timeout]) => ({
    file: `${folder}/hooks.json`,
    path: ["hooks", event],
    value: { hooks: [{ type: "command", command: quote(["node", cli, "codex-hook"]), timeout }] },
    listStart: [],
  }));
  const server = { command: "node", args: [cli, "mcp"], env_vars: PASSED_ON, tool_timeout_sec: 180 };
  return hasAdvisor
    ? [...hooks, { file: `${folder}/config.toml`, path: ["mcp_servers", "trimtab"], value: server }]
    : hooks;
};
