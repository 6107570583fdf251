import { toggle } from "./setting.ts";

export const leanSettings = {
  lean: toggle(true, "Start threads with short tool descriptions, listings and instructions."),
};
