import * as Effect from "effect/Effect";
import { keepBeforeSummary as keep } from "../../../core/thread/summary.ts";
import type { Feature, FeatureOf } from "../feature.ts";
import { isSummaryRow } from "../summary-row.ts";

/**
 * At the summary's row an automatic compaction has replaced the messages already. One from `/rewind` has not, and gives
 * no earlier sign.
 */
const hooks: Feature["hooks"] = {
  "session.compact": (event, next) =>
    event.agentId === undefined && event.trigger !== "precompute" ? Effect.zipRight(keep, next(event)) : next(event),
  "session.append": (event, next) =>
    event.agentId === undefined && isSummaryRow(event) ? Effect.zipRight(keep, next(event)) : next(event),
};

/** Keeps what a compaction takes out of the thread, for notes and the advisor. */
export const compactedFeature: FeatureOf = ({ handoff, advisor }) => ({
  name: "thread memory",
  status: Effect.succeed([]),
  hooks: handoff || advisor === "trimtab" ? hooks : {},
});
