import { toggle } from "./setting.ts";

export const pinsSettings = {
  pins: toggle(true, "Keep your standing rules across compactions and give them to subagents."),
  handoff: toggle(false, "Near the context limit, write a note that the next thread in this project picks up."),
};
