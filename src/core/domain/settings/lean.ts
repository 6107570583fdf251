import { names, toggle } from "./setting.ts";

export const leanSettings = {
  lean: toggle(true, "unless-off", "Start threads with short tool descriptions, listings and instructions."),
  leanKeepTools: names("adds", "Tools that the lean start keeps loaded instead of deferring, such as Agent."),
};
