import * as Effect from "effect/Effect";
import { compactedInto } from "../../../core/memory/compacted.ts";
import { rememberQuietly } from "../../../core/thread/record.ts";
import { Session } from "../../../ports/session.ts";
import type { Feature, FeatureOf } from "../feature.ts";
import { isSummaryRow } from "../summary-row.ts";

const keep = Effect.gen(function* () {
  const messages = yield* (yield* Session).messages;
  yield* rememberQuietly((record) => compactedInto(record, messages));
});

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
