import { pluginOptionsOf, type Settings } from "../../core/domain/settings.ts";
import { type Json, objectOf } from "../node/json-file.ts";
import { PLUGIN_FOLDER } from "../node/package-paths.ts";

export const withPluginOptions = (hostSettings: Json, settings: Partial<Settings>): Json => ({
  ...hostSettings,
  pluginConfigs: { ...objectOf(hostSettings.pluginConfigs), trimtab: { options: pluginOptionsOf(settings) } },
});

/**
 * The flags that load this package's plugin into `claude`, in place of an installed copy. The host reads one
 * `--settings` flag, so other settings of its own go in `hostSettings`. They are on the command line, for anyone to see:
 * the user's own go through `flagsWithPlugin`.
 */
export const pluginFlagsOf = (
  settings: Partial<Settings> = {},
  hostSettings: Json = {},
  folder: string = PLUGIN_FOLDER,
): ReadonlyArray<string> => [
  "--plugin-dir",
  folder,
  "--settings",
  JSON.stringify(withPluginOptions(hostSettings, settings)),
];
