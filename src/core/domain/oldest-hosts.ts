/** The oldest hosts that have all that trimtab uses. The plugin's oldest-host.sh repeats the first. */
export const HOSTS = {
  claude: { title: "Claude Code", oldest: "2.1.340", npmName: "@anthropic-ai/claude-code" },
  codex: { title: "Codex", oldest: "0.160.0", npmName: "@openai/codex" },
} as const;

/** What to tell a user whose host is too old. A version that cannot be read, or a source build's 0.0.0, passes. */
export const upgradeNoteOf = (host: keyof typeof HOSTS, version: string): string | undefined => {
  const { title, oldest, npmName } = HOSTS[host];
  const [release = "0.0.0"] = /^\d+\.\d+\.\d+/.exec(version) ?? [];
  return release !== "0.0.0" && release.localeCompare(oldest, "en", { numeric: true }) < 0
    ? `${title} ${version} is too old for trimtab: upgrade to ${oldest} or later (${host} update, or npm install -g ${npmName})`
    : undefined;
};
