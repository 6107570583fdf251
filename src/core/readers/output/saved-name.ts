/** `digest` is hexadecimal. The name is how a command that reads a saved output is recognised. */
export const savedNameOf = (digest: string): string => `trimtab-${digest.slice(-10)}.txt`;

/** Ours, or one that Claude Code saved itself. */
export const mentionsSavedOutput = (text: string): boolean =>
  /trimtab-[\da-f]{10}\.txt|\/tool-results\/|trimtab\/outputs\b/.test(text);
