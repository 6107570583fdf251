import { adviseSettings } from "./settings/advise.ts";
import { briefSettings } from "./settings/brief.ts";
import { codexSettings } from "./settings/codex.ts";
import { compressSettings } from "./settings/compress.ts";
import { goalSettings } from "./settings/goal.ts";
import { leanSettings } from "./settings/lean.ts";
import { ledgerSettings } from "./settings/ledger.ts";
import { pinsSettings } from "./settings/pins.ts";
import { projectSettings } from "./settings/project.ts";
import { pruneSettings } from "./settings/prune.ts";
import { rulesSettings } from "./settings/rules.ts";
import { runSettings } from "./settings/run.ts";
import type { Setting } from "./settings/setting.ts";

const FIELDS = {
  ...leanSettings,
  ...goalSettings,
  ...compressSettings,
  ...pruneSettings,
  ...adviseSettings,
  ...pinsSettings,
  ...briefSettings,
  ...runSettings,
  ...codexSettings,
  ...ledgerSettings,
  ...rulesSettings,
  ...projectSettings,
};

export type Settings = { readonly [Name in keyof typeof FIELDS]: (typeof FIELDS)[Name]["default"] };

/** The one flat schema, which feeds the plugin's options, the CLI's configuration and the reference page. */
export const SETTINGS: ReadonlyMap<string, Setting<unknown>> = new Map(
  Object.entries(FIELDS) as Array<[string, Setting<unknown>]>,
);

export interface DecodedSettings {
  readonly settings: Settings;
  /** One line for each value that was refused. Its default stands in, and the other values hold. */
  readonly problems: ReadonlyArray<string>;
}

/** A stranger's value, short and with nothing that a terminal would obey. */
const shownOf = (value: unknown): string => JSON.stringify(value).slice(0, 80).replace(/\p{C}/gu, "?");

/** A saved value as its setting takes it, or why it does not. */
export const readingOf = (name: string, saved: unknown): { readonly value?: unknown; readonly problem?: string } => {
  const setting = SETTINGS.get(name);
  if (setting === undefined) return { problem: `${/^\w+$/.test(name) ? name : shownOf(name)} is not a setting` };
  const value =
    setting.separator && typeof saved === "string" ? saved.split(setting.separator).filter((it) => it.trim()) : saved;
  return setting.isValid(value) ? { value } : { problem: `${name} is ${shownOf(value)}, but takes ${setting.accepts}` };
};

export const settingsOf = (given: Readonly<Record<string, unknown>>): DecodedSettings => {
  const values: Record<string, unknown> = Object.fromEntries([...SETTINGS].map(([name, it]) => [name, it.default]));
  const problems: Array<string> = [];
  for (const [name, saved] of Object.entries(given)) {
    const { value, problem } = readingOf(name, saved);
    if (problem) problems.push(problem);
    else values[name] = value;
  }
  return { settings: values as Settings, problems };
};

/** Without the values that are defaults. Claude Code fills those in, so they do not show that anybody chose them. */
export const changedOf = (options: Readonly<Record<string, unknown>>): Record<string, unknown> =>
  Object.fromEntries(
    Object.entries(options).filter(
      ([name, saved]) =>
        JSON.stringify(readingOf(name, saved).value) !== JSON.stringify(SETTINGS.get(name)?.default ?? null),
    ),
  );

/** The settings that the plugin declares, as the host's `pluginConfigs` takes them. */
export const pluginOptionsOf = (settings: Partial<Settings>): Record<string, unknown> =>
  Object.fromEntries(Object.entries(settings).filter(([name]) => !SETTINGS.get(name)?.isCliOnly));
