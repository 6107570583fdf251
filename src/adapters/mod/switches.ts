import type { EventName } from "claude-code";

/**
 * What `/trimtab off` can switch, with the hooks that are then skipped. None of these touches what a thread has sent.
 * A feature with none asks `isOff` itself, since some of its work has to go on.
 */
export const SWITCHES: Readonly<Record<string, ReadonlyArray<EventName>>> = {
  lean: [],
  compress: ["tool.call", "session.append"],
  prune: [],
  advise: [],
  brief: ["prompt.submit"],
  handoff: ["prompt.submit", "session.compact", "turn.complete"],
  goal: ["command.run"],
  pins: ["prompt.submit", "session.compact", "session.append", "agent.spawn"],
  rules: ["tool.check", "tool.call"],
  ledger: [],
};

/** These guard or count the work, so they go off only by name. */
export const STAYING: ReadonlyArray<string> = ["goal", "pins", "rules", "ledger"];

/** What the person switched off. It lasts as long as the process. */
export const switchedOff = new Set<string>();

export const isOff = (feature: string): boolean => switchedOff.has(feature);

export const isSkipped = (feature: string, event: EventName): boolean =>
  isOff(feature) && SWITCHES[feature]?.includes(event) === true;
