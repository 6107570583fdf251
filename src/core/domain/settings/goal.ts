import { toggle } from "./setting.ts";

export const goalSettings = {
  goal: toggle(true, "Decide /goal by running checks. Off gives the built-in /goal back."),
};
