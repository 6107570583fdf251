import * as Effect from "effect/Effect";
import { hearPrompt } from "../../../core/thread/prompt.ts";
import { leaveThread } from "../../../core/thread/record.ts";
import { keepBeforeSummary } from "../../../core/thread/summary.ts";
import type { Feature, FeatureOf } from "../feature.ts";
import { callHost } from "../host.ts";
import { isFromUser } from "../origin.ts";
import { isSummaryRow } from "../summary-row.ts";

const isFirstTurn = Effect.map(
  callHost((host) => host.session.turns()),
  (turns) => turns === 0,
);

const hooks: Feature["hooks"] = {
  // What counts is the prompt as it went in: another hook may mask a part of it, or hold it back.
  "prompt.submit": (event, next) =>
    isFromUser(event.origin) && !event.isMeta
      ? Effect.flatMap(isFirstTurn, (isFirst) =>
          Effect.tap(next(event), (entered) =>
            entered.drop === undefined ? hearPrompt(entered.text, isFirst) : Effect.void,
          ),
        )
      : next(event),
  // Our own `/goal` raises no `prompt.submit` of the user's.
  "command.run": (event, next) =>
    event.command === "goal" && isFromUser(event.origin)
      ? Effect.zipRight(
          Effect.flatMap(isFirstTurn, (isFirst) => hearPrompt(`/goal ${event.args}`, isFirst)),
          next(event),
        )
      : next(event),
  "session.compact": (event, next) =>
    event.agentId === undefined && event.trigger !== "precompute"
      ? Effect.zipRight(keepBeforeSummary, next(event))
      : next(event),
  // At the summary's row an automatic compaction has replaced the messages already. One from `/rewind` has not, and
  // gives no earlier sign.
  "session.append": (event, next) =>
    event.agentId === undefined && isSummaryRow(event) ? Effect.zipRight(keepBeforeSummary, next(event)) : next(event),
};

/** Keeps the user's prompts and what a compaction takes out of the thread, for pins, notes and the advisor. */
export const memoryFeature: FeatureOf = ({ pins, handoff, advisor }) => ({
  name: "thread memory",
  status: Effect.succeed([]),
  hooks: {
    ...((pins || handoff || advisor === "trimtab") && hooks),
    // `/clear` and `/resume` change the thread with no `session.start`.
    "session.end": (event, next) => Effect.zipLeft(next(event), leaveThread),
  },
});
