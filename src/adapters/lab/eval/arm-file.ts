import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import * as Schema from "@effect/schema/Schema";
import * as Effect from "effect/Effect";
import { AGENTS } from "../../../core/domain/settings/run.ts";
import { type Settings, settingsOf } from "../../../core/domain/settings.ts";
import type { Arm } from "../../../core/eval/case.ts";
import { NAME_PATTERN } from "../../../core/eval/plan.ts";
import { PACKAGE_ROOT } from "../../node/package-paths.ts";
import { FileError, problemAt } from "./error.ts";
import { isInside, Name, optional, Text, TextByName, Texts } from "./fields.ts";
import { loadYaml } from "./yaml-file.ts";

const SHIPPED = join(PACKAGE_ROOT, "evals", "arms");

export const ArmFile = Schema.Struct({
  name: optional(Name, "The file's name unless set."),
  description: optional(Schema.String, "Shown in the report."),
  agent: optional(Schema.Literal(...AGENTS), "claude unless set."),
  model: optional(Text, "An id or an alias. It wins over the case's."),
  plugin: optional(
    Schema.Union(Schema.Boolean, Schema.Record({ key: Schema.String, value: Schema.Unknown })),
    "Loads trimtab's plugin: true for its defaults, or its options.",
  ),
  proxy: optional(
    Schema.Union(Schema.Boolean, Schema.Record({ key: Schema.String, value: Schema.Unknown })),
    "Puts Codex behind trimtab's proxy: true for its defaults, or its settings.",
  ),
  plugin_dirs: optional(Texts, "Folders of other plugins to load, relative to this file."),
  flags: optional(Schema.Array(Schema.String), "Passed to the agent as they are, one word each."),
  env: optional(TextByName, "Set in the agent's environment."),
  memory: optional(Schema.Literal("native", "bounded", "auto"), "How a chain is carried on. native unless set."),
  files: optional(TextByName, "Text to write into the workspace, by path, such as a CLAUDE.md."),
}).annotations({ title: "A trimtab eval arm" });

const problemOf = (arm: Arm): string | undefined => {
  if (!NAME_PATTERN.test(arm.name)) return "name: the file's name will not do as one, so set it";
  if (arm.agent === "codex" && arm.plugin) return "plugin: Codex loads no Claude Code plugin";
  if (arm.agent === "codex" && arm.pluginFolders.length > 0) return "plugin_dirs: Codex loads no Claude Code plugin";
  const [refused] = settingsOf(arm.plugin || {}).problems;
  if (refused !== undefined) return `plugin: ${refused}`;
  if (arm.agent === "claude" && arm.proxy) return "proxy: it is for Codex; Claude Code takes plugin";
  const [misfit] = settingsOf(arm.proxy ?? {}).problems;
  if (misfit !== undefined) return `proxy: ${misfit}`;
  const missing = arm.pluginFolders.find((folder) => !existsSync(folder));
  if (missing !== undefined) return `plugin_dirs: there is no ${missing}`;
  const outside = Object.keys(arm.files).find((path) => !isInside(path));
  return outside === undefined ? undefined : `files: "${outside}" must be a relative path with no ..`;
};

const readArm = (path: string): Effect.Effect<Arm, FileError> =>
  Effect.flatMap(loadYaml(path, ArmFile), ({ plugin = false, proxy, ...file }) => {
    const arm: Arm = {
      name: file.name ?? basename(path, extname(path)),
      description: file.description ?? "",
      agent: file.agent ?? "claude",
      model: file.model,
      plugin: plugin === true ? {} : (plugin as Partial<Settings> | false),
      ...(proxy && { proxy: proxy === true ? {} : (proxy as Partial<Settings>) }),
      pluginFolders: (file.plugin_dirs ?? []).map((folder) => resolve(dirname(path), folder)),
      flags: file.flags ?? [],
      env: file.env ?? {},
      memory: file.memory ?? "native",
      files: file.files ?? {},
    };
    const problem = problemOf(arm);
    return problem === undefined ? Effect.succeed(arm) : problemAt(path, problem);
  });

const shippedArms = (): ReadonlyArray<string> => readdirSync(SHIPPED).map((file) => basename(file, ".yaml"));

/** An arm by name among the shipped ones, or else by its path from `folder`. `where` says who asked for it. */
export const loadArm = (given: string, folder: string, where: string): Effect.Effect<Arm, FileError> => {
  const shipped = shippedArms();
  const path = shipped.includes(given) ? join(SHIPPED, `${given}.yaml`) : resolve(folder, given);
  return existsSync(path)
    ? readArm(path)
    : new FileError({
        message: `${where}: there is no arm ${given}. Give a YAML file or one of: ${shipped.join(", ")}`,
      });
};
