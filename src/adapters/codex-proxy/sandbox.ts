import type { Item } from "./body.ts";
import { listOf } from "./slots.ts";

// <file_system type="restricted"><entry …>…</entry></file_system>    <file_system type="unrestricted" />
const FILE_SYSTEM = /<file_system type="(\w+)"(?: ?\/>|>(.*?)<\/file_system>)/s;
// <entry access="deny" escalatable="false"><path>/home/me/.local</path></entry>
const ENTRY = /<entry access="(\w+)"[^>]*><(path|glob|special)>(.*?)<\/\2>/g;

const ENTITIES: Readonly<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
const unescaped = (xml: string): string => xml.replace(/&(\w+);/g, (whole, name: string) => ENTITIES[name] ?? whole);

/** Errs toward a match: every wildcard, class and choice stands for anything. */
const mayMatch = (glob: string, path: string): boolean => {
  let at = 0;
  return glob.split(/\*\*\/|[*?]|\[.*?\]|\{.*?\}/).every((literal) => {
    const found = path.indexOf(literal, at);
    at = found + literal.length;
    return found >= 0;
  });
};

const latestRulesOf = (items: ReadonlyArray<Item>): RegExpExecArray | undefined =>
  items
    .flatMap(({ role, content }) => (role === "user" || role === "developer" ? listOf(content) : []))
    .map(({ text }) =>
      typeof text === "string" && text.startsWith("<environment_context>") ? FILE_SYSTEM.exec(text) : null,
    )
    .findLast((found) => found !== null);

/**
 * Whether the agent's commands may read a file, by the rules that Codex last told the model. Its stock sandboxes read
 * everywhere; a permission profile of the user's may not. The nearest folder with a rule decides.
 */
export const isReadable = (items: ReadonlyArray<Item>, path: string): boolean => {
  const [, type, entries = ""] = latestRulesOf(items) ?? [];
  if (type !== "restricted") return true;
  const rules = [...entries.matchAll(ENTRY)].map(([, access, kind, value = ""]) => ({
    isDenied: access !== "read" && access !== "write",
    kind,
    place: value === ":root" ? "" : unescaped(value).replace(/\/$/, ""),
  }));
  if (rules.some(({ isDenied, kind, place }) => isDenied && kind === "glob" && mayMatch(place, path))) return false;
  const [nearest] = rules
    .filter(({ kind, place }) => kind !== "glob" && path.startsWith(`${place}/`))
    .sort((a, b) => b.place.length - a.place.length || Number(b.isDenied) - Number(a.isDenied));
  return nearest?.isDenied === false;
};
