import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** Where Claude Code keeps its settings, plugins and transcripts. */
export const claudeFolderOf = (env: NodeJS.ProcessEnv): string =>
  resolve(env.CLAUDE_CONFIG_DIR || join(env.HOME || homedir(), ".claude"));

/** Where Codex keeps its own. */
export const codexFolderOf = (env: NodeJS.ProcessEnv): string =>
  resolve(env.CODEX_HOME || join(env.HOME || homedir(), ".codex"));
