import { text, toggle } from "./setting.ts";

export const goalSettings = {
  goal: toggle(true, "never", "Decide /goal by running checks. Off gives the built-in /goal back."),
  judgeModel: text(
    "haiku",
    "never",
    "The model that judges the part of a goal that no command checks. Outside the plugin, the default means the backend's own small model.",
  ),
};
