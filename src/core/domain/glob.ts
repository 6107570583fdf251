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

const descend = ([part, ...rest]: ReadonlyArray<string>, way: ReadonlyArray<string>): ReadonlyArray<string> => {
  const [step, ...below] = way;
  if (part === undefined) return ["**"];
  if (step === undefined) return [`/${[part, ...rest].join("/")}`];
  if (part === "**") return [...descend(rest, way), ...descend([part, ...rest], below)];
  return matcherOf(part)(step) ? descend(rest, below) : [];
};

/** The globs that match the same files from a folder further down the `way`. One that leads elsewhere starts with `../`. */
export const globsBelowOf = (glob: string, way: ReadonlyArray<string>): ReadonlyArray<string> => {
  const whole = glob.replace(/\/+$/, "");
  if (way.length === 0) return [glob];
  if (matcherOf(glob)(way.join("/"))) return ["**"];
  if (!whole.includes("/")) return [glob];
  const path = whole.replace(/^\.?\//, "");
  const globs = descend(path.replace(/(?:\*\*\/)+/g, "**/").split("/"), way);
  return globs.length > 0 ? globs : ["../".repeat(way.length) + path];
};
