import { toggle } from "./setting.ts";

export const briefSettings = {
  brief: toggle(false, "In the plugin, add a brief to each prompt."),
};
