import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import * as Effect from "effect/Effect";
import type { Settings } from "../../core/domain/settings.ts";
import type { AgentOptions } from "../agent-cli/drive.ts";
import { claudeFolderOf } from "../node/host-folders.ts";
import { type Json, objectOf, parseJsonObject } from "../node/json-file.ts";
import { pluginFlagsOf } from "./plugin-flags.ts";

const isOurs = (plugin: string): boolean => /^trimtab(?:@|$)/.test(plugin);

const readSettings = (path: string): Effect.Effect<Json, string> =>
  Effect.tryPromise({ try: () => readFile(path, "utf8"), catch: (error) => (error as Error).message }).pipe(
    Effect.flatMap(parseJsonObject),
  );

/** Takes `--settings` out of the user's flags. As in the host, the last one counts. */
const splitSettings = (args: ReadonlyArray<string>) => {
  const words = args.flatMap((arg) => (arg.startsWith("--settings=") ? ["--settings", arg.replace(/.*?=/, "")] : arg));
  const at = words.lastIndexOf("--settings");
  return {
    value: at < 0 ? undefined : (words[at + 1] ?? ""),
    others: words.filter((word, index) => word !== "--settings" && words[index - 1] !== "--settings"),
  };
};

const pluginOptionsIn = (settings: Json): Json =>
  Object.assign(
    {},
    ...Object.entries(objectOf(settings.pluginConfigs)).map(([name, it]) => isOurs(name) && objectOf(it).options),
  );

/**
 * The user's flags, with those that load this package's plugin once, or that leave it out. The host reads one
 * `--settings` flag and gives a plugin from `--plugin-dir` none of its installed twin's options, so both are merged here.
 */
export const flagsWithPlugin = (
  { cwd, env, args = [] }: AgentOptions,
  plugin: Partial<Settings> | false,
  hostSettings: Json,
): Effect.Effect<ReadonlyArray<string>, string> =>
  Effect.gen(function* () {
    const { value = "{}", others } = splitSettings(args);
    const given = yield* value.trimStart().startsWith("{") ? parseJsonObject(value) : readSettings(resolve(cwd, value));
    const saved = yield* Effect.orElseSucceed(
      readSettings(join(claudeFolderOf(env), "settings.json")),
      (): Json => ({}),
    );
    const settings = { ...hostSettings, ...given };
    if (plugin !== false) {
      const options = { ...pluginOptionsIn(saved), ...pluginOptionsIn(settings), ...plugin };
      return [...others, ...pluginFlagsOf(options, settings)];
    }
    const installed = Object.keys(objectOf(saved.enabledPlugins)).filter(isOurs);
    const enabledPlugins = {
      ...objectOf(settings.enabledPlugins),
      ...Object.fromEntries(installed.map((name) => [name, false])),
    };
    return [...others, "--settings", JSON.stringify({ ...settings, enabledPlugins })];
  });
