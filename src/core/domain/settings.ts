import { adviseSettings } from "./settings/advise.ts";
import { briefSettings } from "./settings/brief.ts";
import { codexSettings } from "./settings/codex.ts";
import { compressSettings } from "./settings/compress.ts";
import { goalSettings } from "./settings/goal.ts";
import { leanSettings } from "./settings/lean.ts";
import { ledgerSettings } from "./settings/ledger.ts";
import { pinsSettings } from "./settings/pins.ts";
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

export const settingsOf = (given: Readonly<Record<string, unknown>>): DecodedSettings => {
  const values: Record<string, unknown> = Object.fromEntries([...SETTINGS].map(([name, it]) => [name, it.default]));
  const problems: Array<string> = [];
  for (const [name, saved] of Object.entries(given)) {
    const setting = SETTINGS.get(name);
    const value =
      setting?.separator && typeof saved === "string"
        ? saved.split(setting.separator).filter((it) => it.trim())
        : saved;
    if (setting === undefined) problems.push(`${name} is not a setting`);
    else if (setting.isValid(value)) values[name] = value;
    else problems.push(`${name} is ${JSON.stringify(value)}, but takes ${setting.accepts}`);
  }
  return { settings: values as Settings, problems };
};

/** The settings that the plugin declares, as the host's `pluginConfigs` takes them. */
export const pluginOptionsOf = (settings: Partial<Settings>): Record<string, unknown> =>
  Object.fromEntries(Object.entries(settings).filter(([name]) => !SETTINGS.get(name)?.isCliOnly));
