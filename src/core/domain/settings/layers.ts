import { globsBelowOf } from "../glob.ts";
import { readingOf, SETTINGS, type Settings, settingsOf } from "../settings.ts";
import type { ProjectRight } from "./setting.ts";

export const PROJECT_FILE = ".trimtab.json";

/** Some hundred times a real one. A project's file is read at every start, and may be a link to anything. */
export const MAX_PROJECT_FILE_BYTES = 65_536;

/** One place that gives settings. */
export interface Layer {
  /** A file's path, or the place in words. */
  readonly source: string;
  readonly given: Readonly<Record<string, unknown>>;
  /** Marks a project's file, and names the folders that lead from it down to the working folder. */
  readonly way?: ReadonlyArray<string> | undefined;
}

/** A value that was not taken: a bad one, or one that a project has no right to. */
export interface Remark {
  readonly source: string;
  readonly name: string;
  readonly message: string;
  readonly isBad: boolean;
}

export interface Layered {
  readonly settings: Settings;
  /** Where each value came from that is not a default. A list that was added to has several sources. */
  readonly sources: Readonly<Record<string, ReadonlyArray<string>>>;
  readonly remarks: ReadonlyArray<Remark>;
}

/** Whether a variable such as TRIMTAB_OFF says yes. */
export const isSet = (value: string | undefined): boolean => !/^(?:0|false|no|)$/i.test(value ?? "");

/** The last layer under TRIMTAB_OFF. The rules are not in it: they are the user's guards, and cost nothing. */
export const OFF_LAYER: Layer = {
  source: "TRIMTAB_OFF",
  given: {
    lean: false,
    goal: false,
    compress: false,
    prune: "off",
    advisor: "builtin",
    adviseOnStall: false,
    pins: false,
    handoff: false,
    brief: false,
    ledger: false,
    codexDrop: [],
  },
};

/** Controls and direction marks, with which a command could show as another one. */
const HIDING = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/u;

const isOff = (value: unknown): boolean => value === false || value === "off";

const refusalOf = (right: ProjectRight, value: unknown, users: unknown): string | undefined => {
  if (right === "never") return "a project may not set it";
  if (right === "unless-off" && isOff(users) && !isOff(value)) return "you switched it off";
  if (typeof right === "object" && value !== right.only) return `a project may only set it to ${right.only}`;
  return [value].flat().some((it) => HIDING.test(`${it}`)) ? "it holds a control character" : undefined;
};

/** A file's commands and paths mean its own folder. Here they come to mean the same from the working folder. */
const rebasedOf = (name: string, value: unknown, way: ReadonlyArray<string>): unknown => {
  const up = way.map(() => "..").join("/");
  const commandOf = (command: string): string => (up && command ? `cd ${up} && ${command}` : command);
  // Text that was copied from a web page brings no-break spaces, which a shell takes for letters.
  const texts = [value].flat().map((it) => `${it}`.replaceAll("\u00a0", " ").trim());
  if (name === "setup") return texts.map(commandOf).join();
  if (name === "checks") return texts.map(commandOf);
  return name === "protect" ? texts.flatMap((glob) => globsBelowOf(glob, way)) : value;
};

/** The settings that the layers give, the weakest first: the user's, then the project's from its root down. */
export const layeredOf = (layers: ReadonlyArray<Layer>): Layered => {
  const values: Record<string, unknown> = { ...settingsOf({}).settings };
  const users = { ...values };
  const sources: Record<string, ReadonlyArray<string>> = {};
  const remarks: Array<Remark> = [];
  for (const { source, given, way } of layers) {
    for (const [name, saved] of Object.entries(given)) {
      if (name === "$schema") continue;
      const { value, problem } = readingOf(name, saved);
      const right = way && SETTINGS.get(name)?.project;
      const refusal = right && !problem && refusalOf(right, value, users[name]);
      if (problem || refusal) {
        remarks.push({ source, name, message: problem ?? `${name} is ignored: ${refusal}`, isBad: !refusal });
        continue;
      }
      const taken = way ? rebasedOf(name, value, way) : value;
      const isAdded = right === "adds";
      values[name] = isAdded ? [...new Set([values[name], taken].flat())] : taken;
      sources[name] = [...((isAdded && sources[name]) || []), source];
      if (!right) users[name] = value;
    }
  }
  return { settings: values as Settings, sources, remarks };
};

export interface ProjectFolder {
  readonly folder: string;
  readonly way: ReadonlyArray<string>;
}

/**
 * The folders that may hold a project's file, from the repository's root down to the working folder. Outside a
 * repository it is the working folder alone: one above it, such as /tmp, may be anybody's.
 */
export const findProjectFolders = async (
  working: string,
  exists: (path: string) => Promise<boolean>,
): Promise<ReadonlyArray<ProjectFolder>> => {
  const names = working.split("/");
  const found: Array<ProjectFolder> = [];
  for (let depth = names.length; depth > 0; depth--) {
    const folder = names.slice(0, depth).join("/");
    found.unshift({ folder, way: names.slice(depth) });
    if (await exists(`${folder}/.git`)) return found;
  }
  return found.slice(-1);
};

/** The plugin's options in Claude Code's settings, as an installed plugin or from `--plugin-dir`. */
export const ownOptionsIn = ({ pluginConfigs }: Layer["given"]): Layer["given"] =>
  Object.assign(
    {},
    ...Object.entries(pluginConfigs ?? {}).map(([plugin, it]) => /^trimtab(?:@|$)/.test(plugin) && it?.options),
  );

/** What to say when a project's Claude Code settings hold options for us, which Claude Code does not read there. */
export const strayOptionsNoteOf = (hostSettings: Layer["given"]): string | undefined =>
  Object.keys(ownOptionsIn(hostSettings)).length > 0
    ? `Claude Code ignores pluginConfigs in a project's settings: put trimtab's in ${PROJECT_FILE}`
    : undefined;
