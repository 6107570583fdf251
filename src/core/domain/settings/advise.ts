import { choice, text, toggle } from "./setting.ts";

export const adviseSettings = {
  advisor: choice(["trimtab", "builtin", "off"], "Which advisor the agent is offered."),
  advisorModel: text("opus", "The model that advises."),
  advisorEffort: choice(["low", "medium", "high"], "How hard the advisor thinks."),
  adviseOnStall: toggle(true, "When a goal stalls, ask the advisor once and give the agent one more turn."),
};
