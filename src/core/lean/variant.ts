import verification from "./text/sections/verification.md";
import fableSubagent from "./text/variants/fable-subagent.md";
import haikuNotes from "./text/variants/haiku-notes.md";
import haikuSubagent from "./text/variants/haiku-subagent.md";
import opusNotes from "./text/variants/opus-notes.md";
import opusSubagent from "./text/variants/opus-subagent.md";
import report from "./text/variants/report.md";
import sonnetSubagent from "./text/variants/sonnet-subagent.md";

/** What is said to one model family only. */
export interface Variant {
  readonly name: string;
  readonly notes?: string;
  /** Added to the task of a subagent that runs on this family. */
  readonly subagent: string;
}

const VARIANTS: ReadonlyArray<readonly [RegExp, Variant]> = [
  [/fable|mythos/i, { name: "Fable", subagent: report + fableSubagent }],
  [/opus/i, { name: "Opus", notes: opusNotes, subagent: opusSubagent + report }],
  // A subagent gets none of our sections, so the line that matters most is repeated.
  [/sonnet/i, { name: "Sonnet", subagent: sonnetSubagent + report + verification }],
  [/haiku/i, { name: "Haiku", notes: haikuNotes, subagent: haikuSubagent + verification }],
];

/** The variant of a model id or alias, as any provider spells it. Another model has none. */
export const variantOf = (model: string): Variant | undefined => VARIANTS.find(([family]) => family.test(model))?.[1];

export interface Spawn {
  readonly model?: string | undefined;
  readonly parentModel: string;
  /** A fork runs on its parent's model, whatever the call says. */
  readonly fork: boolean;
}

/** What follows a subagent's task. It is empty for a model with no variant. */
export const subagentBlockOf = ({ model = "inherit", parentModel, fork }: Spawn): string => {
  const variant = variantOf(fork || model === "inherit" ? parentModel : model);
  return variant === undefined ? "" : `\n\n<trimtab-subagent>\n${variant.subagent}</trimtab-subagent>`;
};
