/**
 * Managed settings make Claude Code seat its organisation's guard, which keeps these events from a user's plugins. It
 * keeps every `classic.*` event too.
 */
const KEPT_EVENTS = ["prompt.compose", "prompt.attachment", "attribution.text", "session.compact", "http.fetch"];

export const isKeptByGuard = (event: string): boolean => event.startsWith("classic.") || KEPT_EVENTS.includes(event);

/** What trimtab cannot do under the guard, as `/trimtab` and `doctor` list it. */
export const OFF_UNDER_GUARD: ReadonlyArray<string> = [
  "the lean system prompt and listings",
  "pruning",
  "recovered output and a check's output, once a skill is used: its hooks cannot be seen",
  "Esc during a goal's checks, and an unmet goal's exit code under claude -p",
  "your words and a handoff note at a compaction",
  "the reminder of commitLines and pullRequestLines",
];
