import { isSummary } from "../../core/readers/history/history.ts";
import type { Event } from "./feature.ts";

/** The one sign that every compaction gives: `/rewind`'s "Summarize" raises no `session.compact`. */
export const isSummaryRow = ({ door, message }: Event<"session.append">): boolean =>
  door === "compaction" && message.content.some(({ text }) => typeof text === "string" && isSummary(text));
