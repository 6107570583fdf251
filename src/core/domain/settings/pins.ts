import { count, text, toggle } from "./setting.ts";

export const pinsSettings = {
  pins: toggle(true, "never", "Keep your prompts and pins across compactions and give them to subagents."),
  handoff: toggle(
    false,
    "never",
    "Near the context limit, write a note that the next thread in this project picks up.",
  ),
  handoffAtPercent: count(
    80,
    [10, 100],
    "replaces",
    "How full the context is, against where compaction starts, when that note is written.",
  ),
  handoffModel: text("", "never", "A model, such as haiku, that improves the note of /handoff. Empty, none is called."),
};
