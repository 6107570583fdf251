import type { Agent } from "../../ports/agent.ts";
import type { Screen } from "../../ports/screen.ts";
import type { Shell } from "../../ports/shell.ts";

/** An agent, with what holds a goal's own work to the same sandbox and hooks as the agent's. */
export interface Guarded {
  readonly agent: Agent["Type"];
  readonly checkShell: Shell["Type"];
  readonly screen: Screen["Type"];
}

export const OUTSIDE_HINT = "--checks-outside-sandbox runs checks without it";
