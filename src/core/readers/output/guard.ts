import { type Facts, factsOf } from "./facts.ts";

/** Reads a cut as the original was read, and returns the original's lines whose facts it does not hold. */
export const missingFrom = (cut: string, facts: Facts): string[] => {
  const found = factsOf(cut);
  const missing = new Set<string>();
  for (const [fact, line] of facts) if (!found.has(fact)) missing.add(line);
  return [...missing];
};
