import handoff from "./text/compaction/handoff.md";
import summaryOff from "./text/compaction/summary-off.md";
import summaryOn from "./text/compaction/summary-on.md";

export interface Compaction {
  readonly isHandoffOn: boolean;
  /** The value of `DISABLE_COMPACT`. */
  readonly disableCompact: string | undefined;
}

/** What the model is told of a full context. The host's text stays while it is true. */
export const compactionTextOf = (stock: string, { isHandoffOn, disableCompact = "" }: Compaction): string => {
  const isSummaryOn = ["", "0", "false"].includes(disableCompact.trim().toLowerCase());
  if (isSummaryOn && !isHandoffOn) return stock;
  return `# Context management\n${isSummaryOn ? summaryOn : summaryOff}${isHandoffOn ? handoff : ""}`.trimEnd();
};
