type Verb = "show" | "clear" | "pause" | "resume";

const VERBS: ReadonlyArray<readonly [Verb, RegExp]> = [
  ["show", /^(?:|status|show|help)$/],
  ["clear", /^(?:clear|stop|off|cancel|reset|none)$/],
  ["pause", /^pause$/],
  ["resume", /^(?:resume|continue)$/],
];

/** What the words after the goal command ask for, or `undefined` when they are a new goal's condition. */
export const verbOf = (typed: string): Verb | undefined => {
  const word = typed
    .trim()
    .toLowerCase()
    .replace(/^--|[.!]$/g, "");
  return VERBS.find(([, pattern]) => pattern.test(word))?.[0];
};

/** The words after `trimtab goal`. Codex keeps `/goal` for itself, and people begin ordinary prompts with "Goal:". */
export const codexGoalWordsOf = (prompt: string): string | undefined =>
  /^\s*trimtab goal\b:?(.*)$/is.exec(prompt)?.[1]?.trim();

/** `pins`, `pin RULE` or `unpin N`, when the prompt is `trimtab` and that. "trimtab pins are lost" is a prompt. */
export const codexPinWordsOf = (prompt: string): string | undefined =>
  /^trimtab\s+(pins|(?:un)?pin(?::?\s.*)?)$/is.exec(prompt.trim())?.[1];
