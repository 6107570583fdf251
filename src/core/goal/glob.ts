/** One sign of a glob, as a pattern. */
const signOf = (sign: string): string => ({ "*": "[^/]*", "?": "[^/]" })[sign] ?? `\\${sign}`;

const partOf = (part: string): string => {
  if (part.length === 1) return signOf(part);
  if (part.startsWith("*")) return part.endsWith("/") ? "(?:.*/)?" : ".*";
  return `(?:${part.slice(1, -1).replace(/\W/g, (sign) => (sign === "," ? "|" : signOf(sign)))})`;
};

/**
 * As in .gitignore, `*` stays within a name, a folder stands for all that is in it, and a lone name may be at any depth.
 * `{a,b}` is either. Brackets are themselves, as in `app/[id].tsx`.
 */
export const matcherOf = (glob: string): ((path: string) => boolean) => {
  const whole = glob.replace(/^\.\/?$/, "**").replace(/\/+$/, "");
  const source = whole.replace(/^\.?\//, "").replace(/\*\*+\/?|\{[^{}]*\}|\W/g, partOf);
  const pattern = new RegExp(`${whole.includes("/") ? "^" : "(?:^|/)"}${source}(?:/|$)`, "s");
  return (path) => pattern.test(path);
};
