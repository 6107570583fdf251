import { between } from "../readers/history/history.ts";
import { inertOf, linesOf, type Said, within } from "../readers/request/said.ts";
import guessedIntro from "./guessed-intro.md";
import type { PinLists } from "./pin-list.ts";
import intro from "./prompts-intro.md";
import reading from "./prompts-reading.md";
import forSubagent from "./prompts-subagent.md";

const TAG = "trimtab-prompts";

/** What the user has said in a thread. */
export interface Words extends PinLists {
  readonly said: Said;
}

/** The fragments that `shown` does not hold in their context, under words that say what they are. */
export const guessedLinesOf = (guessed: ReadonlyArray<string>, shown: string): ReadonlyArray<string> => {
  const unshown = guessed.filter((fragment) => !shown.includes(fragment));
  return unshown.length === 0 ? [] : [guessedIntro.trim(), ...unshown.map((fragment) => `- ${inertOf(fragment)}`)];
};

/** The prompts in `maxChars`, as a model reads them. `undefined` when there are none. */
export const promptsBlockOf = (
  { said, guessed }: Omit<Words, "pins">,
  maxChars: number,
  isForSubagent = false,
): string | undefined => {
  const prompts = linesOf(within(said, maxChars));
  const lines = [...guessedLinesOf(guessed, prompts.join("\n")), ...prompts];
  const opening = [intro, ...(isForSubagent ? [forSubagent] : []), reading].map((text) => text.trim()).join(" ");
  return lines.length === 0 ? undefined : [`<${TAG}>`, opening, ...lines, `</${TAG}>`].join("\n");
};

/** The prompts that one of our blocks in a message carries: a summary's, or the record that `trimtab run` opens with. */
export const promptsInBlock = (message: string): ReadonlyArray<string> => {
  const block = between(message.slice(message.lastIndexOf(`<${TAG}>`)), TAG) || between(message, "trimtab-memory");
  return block
    .split("<typed>")
    .slice(1)
    .map((rest) => rest.split("</typed>", 1)[0] ?? "");
};
