import { cliOnly, lines, text } from "./setting.ts";

/** Commands among these run only when the user asks for them, and then under the user's permission rules. */
export const projectSettings = {
  checks: lines("replaces", "The commands that `/goal checks`, `run --project-checks` and `trimtab tasks` must pass."),
  protect: lines("adds", "Files, folders or globs that the agent may not change to pass those checks."),
  setup: cliOnly(text("", "replaces", "The command that prepares a worktree for `trimtab tasks`, such as npm ci.")),
};
