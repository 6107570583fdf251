import { choice, cliOnly, count, list } from "./setting.ts";

export const AGENTS = ["claude", "codex"] as const;

export const MEMORY_POLICIES = ["auto", "native", "bounded"] as const;
export type MemoryPolicy = (typeof MEMORY_POLICIES)[number];

export const runSettings = {
  agent: cliOnly(choice(AGENTS, "never", "The agent that `trimtab run` starts a chain on.")),
  memory: cliOnly(
    choice(MEMORY_POLICIES, "replaces", "How `trimtab run` carries a chain's history from turn to turn."),
  ),
  turnTimeoutMinutes: cliOnly(count(60, [1, 10_080], "never", "How long one turn of `trimtab run` may take.")),
  claudeArgs: cliOnly(list("never", "Claude Code's own flags, which `trimtab run` passes on every turn.")),
  codexArgs: cliOnly(list("never", "The flags of `codex exec`, which `trimtab run` passes on every turn.")),
};
