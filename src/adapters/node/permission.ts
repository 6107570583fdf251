import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Layer from "effect/Layer";
import * as Schema from "effect/Schema";
import { type DenyRule, denialOf } from "../../core/goal/deny-rules.ts";
import { Permission, PermissionError } from "../../ports/permission.ts";
import { claudeFolderOf, foldersDownTo, MANAGED_SETTINGS } from "./host-folders.ts";
import { parseJsonObject } from "./json-file.ts";

const decodeRules = Schema.decodeUnknownEither(
  Schema.Struct({
    permissions: Schema.optional(Schema.Struct({ deny: Schema.optional(Schema.Array(Schema.String)) })),
  }),
);

const rulesIn = (file: string): Effect.Effect<ReadonlyArray<DenyRule>, PermissionError> =>
  Effect.tryPromise({
    try: () =>
      readFile(file, "utf8").catch((error) => (/ENOENT|ENOTDIR/.test(error.code) ? "" : Promise.reject(error))),
    catch: (error) => (error as Error).message,
  }).pipe(
    Effect.flatMap(parseJsonObject),
    Effect.flatMap((settings) =>
      Either.mapLeft(decodeRules(settings), () => "permissions.deny must be a list of texts"),
    ),
    Effect.mapBoth({
      onSuccess: ({ permissions }) => {
        const root = basename(dirname(file)) === ".claude" ? dirname(dirname(file)) : dirname(file);
        return (permissions?.deny ?? []).map((rule) => ({ rule, file, root }));
      },
      onFailure: (why) => new PermissionError({ message: `cannot read the permission rules in ${file}: ${why}` }),
    }),
  );

/**
 * Whoever types a command into trimtab's own command line has allowed it, so nothing is asked. What Claude Code's
 * settings deny stays denied.
 */
export const make = (cwd: string, env: NodeJS.ProcessEnv): Permission["Type"] => {
  const home = env.HOME ?? homedir();
  const files = new Set([
    ...MANAGED_SETTINGS,
    join(claudeFolderOf(env), "settings.json"),
    ...foldersDownTo(cwd).flatMap((folder) =>
      ["settings.json", "settings.local.json"].map((name) => join(folder, ".claude", name)),
    ),
  ]);
  return {
    verdict: (action) =>
      Effect.map(Effect.forEach(files, rulesIn), (rules) => {
        const asked = action.kind === "read" ? { ...action, path: resolve(cwd, action.path) } : action;
        const denial = denialOf(asked, rules.flat(), { cwd, home });
        return denial ? { decision: "deny", reason: `${denial.rule} in ${denial.file}` } : { decision: "allow" };
      }),
  };
};

export const layer: Layer.Layer<Permission> = Layer.sync(Permission, () => make(process.cwd(), process.env));
