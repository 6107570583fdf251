import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";

/** Where Claude Code keeps its settings, plugins and transcripts. */
export const claudeFolderOf = (env: NodeJS.ProcessEnv): string =>
  resolve(env.CLAUDE_CONFIG_DIR || join(env.HOME || homedir(), ".claude"));

/** Where Codex keeps its own. */
export const codexFolderOf = (env: NodeJS.ProcessEnv): string =>
  resolve(env.CODEX_HOME || join(env.HOME || homedir(), ".codex"));

/** An administrator's settings for Claude Code, on Linux and macOS. They hold in any HOME. */
export const MANAGED_SETTINGS: ReadonlyArray<string> = [
  "/etc/claude-code/managed-settings.json",
  "/Library/Application Support/ClaudeCode/managed-settings.json",
];

/** The folders in which Claude Code looks for a project's files, from the root down. */
export const foldersDownTo = (folder: string): ReadonlyArray<string> =>
  folder === dirname(folder) ? [folder] : [...foldersDownTo(dirname(folder)), folder];
