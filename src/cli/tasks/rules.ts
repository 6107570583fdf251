import { existsSync, realpathSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { parse as parseToml } from "@decimalturn/toml-patch";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { readGivenSettings } from "../../adapters/claude-cli/host-settings.ts";
import { type ClaudeStart, readClaudeSettings, splitFlags } from "../../adapters/node/claude-settings.ts";
import { codexFolderOf, foldersDownTo } from "../../adapters/node/host-folders.ts";
import { type Json, objectOf } from "../../adapters/node/json-file.ts";
import { readManagedSettings } from "../../adapters/node/managed-settings.ts";
import { unlessMissing } from "../../adapters/node/unless-missing.ts";
import { isWithin } from "../../core/domain/paths.ts";
import { literalOf, movedOf } from "../../core/tasks/moved-rules.ts";
import type { Permission } from "../../ports/permission.ts";

/** A repository and a worktree of it. */
export interface Move {
  readonly root: string;
  readonly copy: string;
}

/** With the links resolved in as much of it as exists. */
const findReal = (path: string): string =>
  Either.getOrElse(
    Either.try(() => realpathSync(path)),
    () => (path === dirname(path) ? path : join(findReal(dirname(path)), basename(path))),
  );

/** A rule may name the repository through a link, and the state folder may lie behind one. */
const findMoved = (pattern: string, { root, copy }: Move): ReadonlyArray<string> => [
  ...new Set([pattern, findReal(pattern)].flatMap((it) => movedOf(it, root, findReal(copy)))),
];

const homeOf = ({ env }: ClaudeStart): string => literalOf(env.HOME ?? homedir());
const listOf = (value: unknown): ReadonlyArray<unknown> => (Array.isArray(value) ? value : []);
const withLists = (table: Json, lists: Record<string, ReadonlyArray<unknown>>): Json => ({
  ...table,
  ...Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0)),
});

/** `Read(//srv/app/keys)`, `Edit(~/app/**)`, `Read(/keys)`, `Read(../app/keys)`: one that does not follow the working folder. */
const PLACED_RULE = /^(Read|Write|Glob|Grep|\w*Edit)\((\/\/|~\/|\/|(?=(?:\.\/)?\.\.\/))(.*)\)$/s;

/** What one source of settings keeps from the agent in the repository, said of the worktree. */
const findKept = (settings: Json, folder: string | undefined, start: ClaudeStart, move: Move) => {
  const movedRules = (rule: unknown) => {
    const [, tool, anchor = "", rest = ""] = PLACED_RULE.exec(`${rule}`.trim()) ?? [];
    const base = { "//": "/", "~/": homeOf(start), "/": folder, "": literalOf(start.cwd) }[anchor];
    return tool && base ? findMoved(join(base, rest), move).map((it) => `${tool}(/${it})`) : [];
  };
  const movedPaths = (path: unknown) => {
    const full = `${path}`.replace(/^~(?=\/|$)/, () => homeOf(start));
    if (folder === undefined && !full.startsWith("/")) return [];
    return findMoved(resolve(folder ?? "/", full), move).map((it) => it.replace(/\/\*\*$/, ""));
  };
  const [permissions, sandbox] = [objectOf(settings.permissions), objectOf(settings.sandbox)];
  const files = objectOf(sandbox.filesystem);
  const credentials = listOf(objectOf(sandbox.credentials).files).map((it) => objectOf(it).path);
  return {
    deny: listOf(permissions.deny).flatMap(movedRules),
    ask: listOf(permissions.ask).flatMap(movedRules),
    denyRead: [...listOf(files.denyRead), ...credentials].flatMap(movedPaths),
    denyWrite: listOf(files.denyWrite).flatMap(movedPaths),
  };
};

/** The flags with which Claude Code holds, in a worktree, to the rules that name the repository's files by their place. */
export const carryClaudeRules = (start: ClaudeStart, move: Move): Effect.Effect<ReadonlyArray<string>, string> =>
  Effect.gen(function* () {
    const [sources, given] = [yield* readClaudeSettings(start), yield* readGivenSettings(start)];
    const kept = [
      // The repository's own settings are in the worktree too, where their relative paths mean its files.
      ...sources.map((it) =>
        findKept(it.settings, isWithin(move.root, it.root) ? undefined : literalOf(it.root), start, move),
      ),
      findKept(given, undefined, start, move),
    ];
    const [rule] = kept.flatMap(({ deny, ask }) => [...deny, ...ask]);
    const strict = sources.find(({ settings }) => settings.allowManagedPermissionRulesOnly === true);
    if (rule && strict) {
      return yield* Effect.fail(
        `a rule names this repository's files by their full path, and ${strict.name} lets no rule be added for a task's worktree, such as ${rule}`,
      );
    }
    const keptOf = (key: keyof (typeof kept)[number]) => kept.flatMap((it) => it[key]);
    const [permissions, sandbox] = [objectOf(given.permissions), objectOf(given.sandbox)];
    const [files, copy] = [objectOf(sandbox.filesystem), findReal(move.copy)];
    // What `--settings` opens beside itself is opened in the worktree, and not in the user's working tree.
    const openedRule = (it: unknown) => `${it}`.replace(`(/${literalOf(move.root)}/`, () => `(/${literalOf(copy)}/`);
    const openedPath = (it: unknown) => (isWithin(move.root, `${it}`) ? join(copy, relative(move.root, `${it}`)) : it);
    const filesystem = withLists(files, {
      allowRead: listOf(files.allowRead).map(openedPath),
      allowWrite: listOf(files.allowWrite).map(openedPath),
      denyRead: [...listOf(files.denyRead), ...keptOf("denyRead")],
      denyWrite: [...listOf(files.denyWrite), ...keptOf("denyWrite")],
    });
    const settings = {
      ...given,
      permissions: withLists(permissions, {
        allow: listOf(permissions.allow).map(openedRule),
        ask: [...listOf(permissions.ask), ...keptOf("ask")],
        deny: [...listOf(permissions.deny), ...keptOf("deny")],
      }),
      ...(Object.keys(filesystem).length > 0 && { sandbox: { ...sandbox, filesystem } }),
    };
    // It reaches the host as a private file, never on a command line.
    return ["--settings", JSON.stringify(settings)];
  });

/** The paths that Codex's `permissions` close: `"/srv/app/keys" = "deny"`, the same in nested tables, or in `deny_read`. */
const closedIn = (value: unknown, path?: string): ReadonlyArray<string> => {
  if (value === "deny" || value === "none") return path ? [path] : [];
  return Object.entries(objectOf(value)).flatMap(([key, it]) => {
    if (key === "deny_read") return listOf(it).map(String);
    return closedIn(it, /^[/~]/.test(key) ? key : path && join(path, key));
  });
};

const readCodexSettings = ({ cwd, env, args = [] }: ClaudeStart) =>
  Effect.gen(function* () {
    const home = codexFolderOf(env);
    const texts = yield* Effect.tryPromise({
      try: async () => {
        const own = (await unlessMissing(readdir(home), [])).filter((name) => /(?:^|\.)config\.toml$/.test(name));
        const files = [
          ...own.map((it) => join(home, it)),
          ...foldersDownTo(cwd).map((it) => `${it}/.codex/config.toml`),
        ];
        return Promise.all(files.map((file) => (existsSync(file) ? readFile(file, "utf8") : "")));
      },
      catch: (error) => (error as Error).message,
    });
    const flags = splitFlags(args, /^(?:-c|--config)$/).map((it) => it.replace(/^-c/, ""));
    // A flag's value may be a bare word. A file that is not TOML stops Codex itself.
    const quoted = flags.map((it) => it.replace(/=\s*(\w+)$/, '="$1"'));
    return [
      ...[...texts, ...quoted].flatMap((text) =>
        Either.getOrElse(
          Either.try(() => [parseToml(text)]),
          () => [],
        ),
      ),
      ...(yield* readManagedSettings("codex")).map(({ settings }) => Either.getOrElse(settings, () => ({}))),
    ];
  });

/** Which of Codex's profiles is in force is known only after a turn, so none can be added to. */
export const refuseCodexRules = (start: ClaudeStart, move: Move): Effect.Effect<void, string> =>
  Effect.flatMap(readCodexSettings(start), (all) => {
    const lost = all
      .flatMap((settings) => closedIn(objectOf(settings).permissions))
      .find(
        (path) =>
          /^[/~]/.test(path) &&
          findMoved(
            path.replace(/^~/, () => homeOf(start)),
            move,
          ).length > 0,
      );
    return lost === undefined
      ? Effect.void
      : Effect.fail(
          `Codex's permissions close ${lost} by its full path, which would not hold in a task's worktree; name it from the workspace's root`,
        );
  });

/** For side calls: a file of the worktree may be read only if its original may be too. */
export const withOriginals = (
  own: Permission["Type"],
  original: Permission["Type"],
  move: Move,
): Permission["Type"] => ({
  verdict: (action) =>
    Effect.flatMap(own.verdict(action), (verdict) => {
      if (action.kind !== "read" || verdict.decision !== "allow") return Effect.succeed(verdict);
      const copy = [move.copy, findReal(move.copy)].find((it) => isWithin(it, action.path));
      // A relative path starts from the same subfolder in both.
      return original.verdict(copy ? { ...action, path: join(move.root, relative(copy, action.path)) } : action);
    }),
});
