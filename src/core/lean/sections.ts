import { type Compaction, compactionTextOf } from "./compaction-text.ts";
import { condensedBy } from "./passages.ts";
import actNow from "./text/passages/act-now.md";
import environment from "./text/passages/environment.md";
import memory from "./text/passages/memory.md";
import sessionGuidance from "./text/passages/session-guidance.md";
import actions from "./text/sections/actions.md";
import blocks from "./text/sections/blocks.md";
import counts from "./text/sections/counts.md";
import doingTasks from "./text/sections/doing-tasks.md";
import intro from "./text/sections/intro.md";
import system from "./text/sections/system.md";
import tools from "./text/sections/tools.md";
import verification from "./text/sections/verification.md";
import { deferredNoteOf } from "./tool-answer.ts";
import type { Variant } from "./variant.ts";

export interface Section {
  readonly id: string;
  readonly text: string;
  readonly scope: "shared" | "session";
}

/** What is chosen at a thread's first compose, and holds for the rest of it. */
export interface Start {
  readonly variant: Variant | undefined;
  readonly deferred: ReadonlyArray<string>;
}

export interface Composition extends Start, Compaction {
  readonly outputStyle: { readonly isKeepingCodingInstructions: boolean } | null;
}

/** Working guidance only. No policy section is here, so none is ever touched. */
export const SECTION_PASSAGES: ReadonlyMap<string, string> = new Map([
  ["act_dont_rederive", actNow],
  ["env_info_simple", environment],
  ["memory", memory],
  ["session_guidance", sessionGuidance],
]);

const OURS = { intro, doing_tasks: doingTasks, system, blocks, verification, actions, tools, counts };

/** An output style sets the role and the manner, and may turn the coding instructions off. */
const yieldedTo = (style: Composition["outputStyle"]): ReadonlyArray<string> =>
  style === null ? [] : style.isKeepingCodingInstructions ? ["intro"] : ["intro", "doing_tasks"];

const sectionOf = (name: string, scope: Section["scope"], text: string): Section => ({
  id: `trimtab:${name}`,
  text: `<${name}>${text.trim()}</${name}>`,
  scope,
});

const hostSectionOf = (section: Section, compaction: Compaction): Section => ({
  ...section,
  text:
    section.id === "context_management"
      ? compactionTextOf(section.text, compaction)
      : condensedBy(SECTION_PASSAGES, section.id, section.text),
});

/** Our sections, then the host's in their order with the working guidance shortened, then what depends on the thread. */
export const sectionsOf = (stock: ReadonlyArray<Section>, composition: Composition): ReadonlyArray<Section> => {
  const { variant, deferred, outputStyle } = composition;
  return [
    ...Object.entries(OURS)
      .filter(([name]) => !yieldedTo(outputStyle).includes(name))
      .map(([name, text]) => sectionOf(name, "shared", text)),
    ...stock.map((section) => hostSectionOf(section, composition)),
    ...(variant?.notes ? [sectionOf(`${variant.name.toLowerCase()}_notes`, "session", variant.notes)] : []),
    ...(deferred.length > 0 ? [sectionOf("more_tools", "session", deferredNoteOf(deferred))] : []),
  ];
};
