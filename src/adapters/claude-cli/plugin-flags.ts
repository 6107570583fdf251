import { pluginOptionsOf, type Settings } from "../../core/domain/settings.ts";
import { PLUGIN_FOLDER } from "../node/package-paths.ts";

/**
 * The flags that load this package's plugin into `claude`, in place of an installed copy. The host reads one
 * `--settings` flag, so other settings of its own go in `hostSettings`.
 */
export const pluginFlagsOf = (
  settings: Partial<Settings> = {},
  hostSettings: Readonly<Record<string, unknown>> = {},
  folder: string = PLUGIN_FOLDER,
): ReadonlyArray<string> => [
  "--plugin-dir",
  folder,
  "--settings",
  JSON.stringify({
    ...hostSettings,
    pluginConfigs: {
      ...(hostSettings.pluginConfigs as object | undefined),
      trimtab: { options: pluginOptionsOf(settings) },
    },
  }),
];
