import type { ClaudeTarget } from "../../core/install/claude-steps.ts";
import { claudeFolderOf } from "../node/host-folders.ts";

/** The variable is set only for another folder: setting it also moves the host's `.claude.json`. */
export const claudeTargetOf = (folder: string = claudeFolderOf(process.env)): ClaudeTarget => ({
  folder,
  env: process.env.CLAUDE_CONFIG_DIR || folder !== claudeFolderOf(process.env) ? { CLAUDE_CONFIG_DIR: folder } : {},
});
