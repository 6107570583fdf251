/** What no shell gives a meaning: `src/a.ts`, `--dry-run`, `résumé`. */
const PLAIN = /^[\p{L}\p{N}_%+,./:@-]+$/u;

/** Words as a command line that sh, bash and zsh read back as the same words. */
export const quote = (words: ReadonlyArray<string>): string =>
  words.map((word) => (PLAIN.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
