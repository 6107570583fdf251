import type { Action } from "../../ports/permission.ts";

/** One entry of `permissions.deny` in a Claude Code settings file. */
export interface DenyRule {
  readonly rule: string;
  readonly file: string;
  /** What a path that starts with one slash is relative to. */
  readonly root: string;
}

interface Places {
  readonly cwd: string;
  readonly home: string;
}

const escaped = (text: string): string => text.replace(/[$()+.?[\\\]^{|}]/g, "\\$&");

/** `Bash(git push:*)` and `Bash(git push *)` name a prefix; a rule holds for each part of a compound command. */
const deniesCommand = (pattern: string, command: string): boolean => {
  const body = escaped(pattern.replace(/\\([\\()])/g, "$1").replace(/[: ]\*$/, "")).replace(/\*+/g, ".*");
  const rule = new RegExp(`^${body}${/[: ]\*$/.test(pattern) ? "(?: |$)" : "$"}`, "s");
  return [command, ...command.split(/[\n;&|()`]/)]
    .map((part) => part.trim().replace(/\s+/g, " "))
    .flatMap((part) => [
      part,
      part.replace(/^(?:(?:\w+=\S*|[!{]|env|time|timeout \S+|nohup|command|exec|if|then|do) )+/, ""),
    ])
    .some((part) => rule.test(part));
};

/** A path pattern is gitignore's, anchored by `//` at the root, `~/` at home and `/` at the settings' own folder. */
const deniesPath = (pattern: string, path: string, { cwd, home, root }: Places & DenyRule): boolean => {
  const [, anchor = "", rest = ""] = /^(\/\/|~\/|\/|\.\/)?(.*?)\/?$/s.exec(pattern) ?? [];
  const base = { "//": "", "~/": home, "/": root }[anchor] ?? cwd;
  const glob = anchor === "" && !rest.includes("/") ? `**/${rest}` : rest;
  const body = escaped(glob).replace(/\*\*\/|\*+/g, (stars) =>
    stars === "*" ? "[^/]*" : stars === "**/" ? "(?:.*/)?" : ".*",
  );
  return path.startsWith(`${base}/`) && new RegExp(`^${body}(?:/|$)`).test(path.slice(base.length + 1));
};

/** The first rule that denies an action, for a driver with no host to ask. A path to read is absolute. */
export const denialOf = (action: Action, rules: ReadonlyArray<DenyRule>, places: Places): DenyRule | undefined =>
  rules.find((entry) => {
    const [, tool, pattern] = /^(\w+)(?:\((.*)\))?$/s.exec(entry.rule.trim()) ?? [];
    if (tool !== (action.kind === "run" ? "Bash" : "Read")) return false;
    if (pattern === undefined) return true;
    return action.kind === "run"
      ? deniesCommand(pattern, action.command)
      : deniesPath(pattern, action.path, { ...places, ...entry });
  });
