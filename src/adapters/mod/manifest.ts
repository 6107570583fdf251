import { description, license, name, version } from "../../../package.json";
import { SETTINGS } from "../../core/domain/settings.ts";

/** The plugin's `plugin.json`. Its options come from the settings schema. */
export const MANIFEST = {
  name,
  version,
  description,
  license,
  author: { name: "The trimtab authors" },
  types: "./types/index.d.ts",
  userConfig: Object.fromEntries(
    [...SETTINGS]
      .filter(([, setting]) => !setting.isCliOnly)
      .map(([title, setting]) => [
        title,
        {
          ...(setting.type === "list" ? { type: "string", multiple: true } : { type: setting.type }),
          title,
          description: setting.description,
          default: setting.default,
          options: setting.choices,
        },
      ]),
  ),
};
