import { pathToFileURL } from "node:url";
import type { Shell } from "../../ports/shell.ts";
import type { Turn } from "../transcript/codex-turn.ts";

/** Codex runs hooks and MCP servers unconfined. What we run for the agent goes back into the turn's own sandbox. */
export const sandboxedShellOf = (shell: Shell["Type"], { cwd, permission_profile }: Turn): Shell["Type"] => ({
  run: (request) => {
    const state = JSON.stringify({ permissionProfile: permission_profile, sandboxCwd: pathToFileURL(cwd).href });
    return shell.run({ ...request, argv: ["codex", "sandbox", "--sandbox-state-json", state, "--", ...request.argv] });
  },
});
