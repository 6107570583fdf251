import type { EventName, On } from "claude-code";
import { ATTACHMENT_PASSAGES, DROPPED_AGENTS } from "../../../core/lean/listings.ts";
import { CUT_TOOLS } from "../../../core/lean/tool-answer.ts";
import { agentHostOf } from "../agent-host.ts";
import type { Feature } from "../feature.ts";
import { hostOf } from "../host.ts";
import { learnNeighbours } from "../neighbours.ts";
import type { Dispatch } from "./dispatch.ts";
import { ownScreenCalls } from "./screen-calls.ts";

/**
 * The one registration for each host event. The host's loader reads the names from the source, so they are
 * written out. An event that no feature wants is not hooked, and costs nothing.
 */
export function ownEvents(on: On, features: ReadonlyArray<Feature>, run: Dispatch): void {
  const wants = (name: EventName): boolean => features.some(({ hooks }) => name in hooks);

  if (wants("session.start"))
    on("session.start", ($, e, next) => run("session.start", hostOf($, next.signal), e, next));
  if (wants("session.end")) on("session.end", ($, e, next) => run("session.end", hostOf($, next.signal), e, next));
  if (wants("session.append"))
    on("session.append", { door: ["command", "tool-result", "compaction"] }, ($, e, next) =>
      run("session.append", agentHostOf($, next.signal, e.agentId), e, next).finally(() =>
        learnNeighbours(e, next.trace),
      ),
    );
  if (wants("session.compact"))
    on("session.compact", ($, e, next) => run("session.compact", hostOf($, next.signal), e, next));
  if (wants("prompt.submit"))
    on("prompt.submit", ($, e, next) => run("prompt.submit", hostOf($, next.signal), e, next));
  if (wants("prompt.compose"))
    on("prompt.compose", ($, e, next) => run("prompt.compose", hostOf($, next.signal), e, next));
  if (wants("prompt.attachment"))
    on("prompt.attachment", { type: [...ATTACHMENT_PASSAGES.keys()] }, ($, e, next) =>
      run("prompt.attachment", hostOf($, next.signal), e, next),
    );
  if (wants("tool.describe"))
    on("tool.describe", { tool: [...CUT_TOOLS] }, ($, e, next) =>
      run("tool.describe", hostOf($, next.signal), e, next),
    );
  if (wants("tool.call")) on("tool.call", ($, e, next) => run("tool.call", hostOf($, next.signal), e, next));
  ownScreenCalls(on);
  if (wants("tool.check"))
    on("tool.check", { tool: ["Bash", "Monitor"] }, ($, e, next) => run("tool.check", hostOf($, next.signal), e, next));
  if (wants("agent.offer"))
    on("agent.offer", { agent: DROPPED_AGENTS }, ($, e, next) => run("agent.offer", hostOf($, next.signal), e, next));
  if (wants("agent.spawn")) on("agent.spawn", ($, e, next) => run("agent.spawn", hostOf($, next.signal), e, next));
  if (wants("command.run"))
    on("command.run", { command: ["goal", "trimtab", "handoff"] }, ($, e, next) =>
      run("command.run", hostOf($, next.signal), e, next),
    );
  if (wants("turn.start")) on("turn.start", ($, e, next) => run("turn.start", hostOf($, next.signal), e, next));
  // The reply streams through untouched. Features hear of a step once it is over, and cannot change it.
  if (wants("turn.step"))
    on("turn.step", async function* ($, e, next) {
      const result = yield* next(e);
      return run("turn.step", hostOf($, next.signal), e, async () => result);
    });
  if (wants("turn.complete"))
    on("turn.complete", ($, e, next) => run("turn.complete", hostOf($, next.signal), e, next));
  if (wants("http.fetch"))
    on("http.fetch", ($, e, next) => {
      if (next.origin.plugin !== "engine") return next(e);
      let sent: ReturnType<typeof next> | undefined;
      const send = (changed: typeof e): ReturnType<typeof next> => {
        sent = next(changed);
        return sent;
      };
      // The host decides whether to try again by the very error that the network gave.
      return run("http.fetch", hostOf($, next.signal), e, send).catch(() => sent ?? next(e));
    });
  if (wants("classic.SessionStart"))
    on("classic.SessionStart", ($, e, next) => run("classic.SessionStart", hostOf($, next.signal), e, next));
  if (wants("classic.Stop")) on("classic.Stop", ($, e, next) => run("classic.Stop", hostOf($, next.signal), e, next));
  if (wants("classic.StopFailure"))
    on("classic.StopFailure", ($, e, next) => run("classic.StopFailure", hostOf($, next.signal), e, next));
  if (wants("attribution.text"))
    on("attribution.text", ($, e, next) => run("attribution.text", hostOf($, next.signal), e, next));
  if (wants("ui.render"))
    on("ui.render", { component: ["SessionMode", "Spinner"] }, ($, e, next) =>
      run("ui.render", hostOf($, next.signal), e, next),
    );
}
