import { homedir } from "node:os";
import { dirname, join } from "node:path";
import * as Data from "effect/Data";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { type Settings, settingsOf } from "../../../core/domain/settings.ts";
import type { ShellError } from "../../../ports/shell.ts";
import { claudeFolderOf, foldersDownTo } from "../../node/host-folders.ts";
import { type Json, objectOf } from "../../node/json-file.ts";
import { writeFiles } from "../../node/write-files.ts";
import type { LaunchOptions, Stage } from "../../scripted/launcher.ts";
import { PromptFiles } from "./prompt-files.ts";
import { promptEnvOf, promptSettingsOf, readObject } from "./prompt-settings.ts";

export class SetupError extends Data.TaggedError("SetupError")<{ readonly message: string }> {}

export interface User {
  readonly env: NodeJS.ProcessEnv;
  readonly cwd: string;
  readonly project: string;
}

/** How to run Claude Code on the copy, and the user's own options for trimtab. */
export interface SetupCopy {
  readonly launch: LaunchOptions;
  readonly flags: ReadonlyArray<string>;
  readonly options: Partial<Settings>;
}

const isInstalls = Schema.is(Schema.NonEmptyArray(Schema.Struct({ installPath: Schema.String })));
const nameOf = (plugin: string): string => plugin.replace(/@.*/, "");

/** The other plugins that are on, by name and folder. */
const pluginsOf = async (claudeFolder: string, enabled: Json): Promise<ReadonlyArray<readonly [string, string]>> =>
  Object.entries(objectOf((await readObject(join(claudeFolder, "plugins/installed_plugins.json"))).plugins)).flatMap(
    ([plugin, installs]) =>
      enabled[plugin] === true && nameOf(plugin) !== "trimtab" && isInstalls(installs)
        ? [[nameOf(plugin), installs[0].installPath] as const]
        : [],
  );

const memoryIndexOf = (claudeFolder: string, project: string): string =>
  join(claudeFolder, "projects", project.replace(/[^a-zA-Z0-9]/g, "-"), "memory/MEMORY.md");

const copyInto = async (root: string, { env, cwd, project }: User): Promise<SetupCopy> => {
  const [home, claudeFolder] = [env.HOME || homedir(), claudeFolderOf(env)];
  const files = new PromptFiles();
  await files.addInstructions(join(claudeFolder, "CLAUDE.md"), home);
  await files.addClaudeFolder(claudeFolder, home);
  for (const folder of foldersDownTo(cwd)) await files.addProjectFolder(folder, home);
  await files.addFile(memoryIndexOf(claudeFolder, project));
  files.texts.set(
    memoryIndexOf(claudeFolder, join(root, project)),
    files.texts.get(memoryIndexOf(claudeFolder, project)) ?? "",
  );

  const layers: Array<Json> = [];
  const inProjects = [project, cwd].flatMap((it) => [
    `${it}/.claude/settings.json`,
    `${it}/.claude/settings.local.json`,
  ]);
  for (const path of [join(claudeFolder, "settings.json"), ...inProjects]) {
    const settings = await readObject(path);
    layers.push(settings);
    files.texts.set(path, JSON.stringify(promptSettingsOf(settings)));
  }
  const merged = (key: string): Json => Object.assign({}, ...layers.map((layer) => objectOf(layer[key])));

  const plugins = await pluginsOf(claudeFolder, merged("enabledPlugins"));
  for (const [name, folder] of plugins) {
    await files.addClaudeFolder(folder, home);
    files.texts.set(join(folder, ".claude-plugin/plugin.json"), JSON.stringify({ name }));
  }
  await writeFiles(root, Object.fromEntries(files.texts));

  const ours = Object.entries(merged("pluginConfigs")).find(([plugin]) => nameOf(plugin) === "trimtab");
  const folders = { HOME: join(root, home), CLAUDE_CONFIG_DIR: join(root, claudeFolder) };
  return {
    launch: { cwd: join(root, cwd), env: { ...(promptEnvOf(env) as NodeJS.ProcessEnv), ...folders } },
    flags: ["--strict-mcp-config", ...plugins.flatMap(([, folder]) => ["--plugin-dir", join(root, folder)])],
    options: settingsOf(objectOf(objectOf(ours?.[1]).options)).settings,
  };
};

/**
 * Copies onto a stage what shapes the user's first request, each file at its own path below a new root, so the host
 * finds them by its own rules. The host then runs in the copy: it starts nothing of the user's and writes nothing there.
 */
export const copySetup = (stage: Stage, user: User): Effect.Effect<SetupCopy, SetupError | ShellError> =>
  Effect.gen(function* () {
    const root = join(dirname(stage.home), "copy");
    const copy = yield* Effect.tryPromise({
      try: () => copyInto(root, user),
      catch: (error) => new SetupError({ message: `cannot copy your setup: ${(error as Error).message}` }),
    });
    yield* stage.launch(["git", "init", "-q", join(root, user.project)]);
    return copy;
  });
