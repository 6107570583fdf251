import { choice, text, toggle } from "./setting.ts";

export const adviseSettings = {
  advisor: choice(["trimtab", "builtin", "off"], { only: "off" }, "Which advisor the agent is offered."),
  advisorModel: text("opus", "never", "The model that advises."),
  advisorEffort: choice(["low", "medium", "high"], "never", "How hard the advisor thinks."),
  adviseOnStall: toggle(
    true,
    { only: false },
    "When a goal stalls, ask the advisor once and give the agent one more turn.",
  ),
};
