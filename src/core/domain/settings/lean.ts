import { names, toggle } from "./setting.ts";

export const leanSettings = {
  lean: toggle(true, "Start threads with short tool descriptions, listings and instructions."),
  leanKeepTools: names("Tools that the lean start keeps loaded instead of deferring, such as Agent."),
};
