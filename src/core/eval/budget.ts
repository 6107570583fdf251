import { cellOf, type Slot } from "./plan.ts";
import { isScored, type RunRecord, spentOn } from "./record.ts";

/** What an eval has spent, and what its runs under way are expected to. */
export interface Budget {
  /** Ended runs, and what those under way have reported so far. */
  readonly spentUsd: () => number;
  /** What these runs should cost, going by the scored runs of their arms. */
  readonly estimateUsd: (slots: ReadonlyArray<Slot>) => number;
  /** Whether this run and those under way can be expected to end within the cap. If so, it is now under way. */
  readonly admit: (slot: Slot) => boolean;
  readonly report: (slot: Slot, costUsd: number) => void;
  readonly settle: (slot: Slot, record: RunRecord) => void;
}

/** `earlier` holds the runs from before a resume: the cap is on the whole eval, not on one sitting. */
export const makeBudget = (capUsd: number, earlier: ReadonlyArray<RunRecord>): Budget => {
  const underWay = new Map<Slot, number>();
  const scored = new Map<string, { readonly runs: number; readonly usd: number }>();
  let endedUsd = 0;

  const learn = (record: RunRecord): void => {
    if (!isScored(record) || record.costUsd === "unpriced") return;
    const { runs, usd } = scored.get(cellOf(record)) ?? { runs: 0, usd: 0 };
    scored.set(cellOf(record), { runs: runs + 1, usd: usd + record.costUsd });
  };
  const meanOf = (slot: Slot): number => {
    const { runs, usd } = scored.get(cellOf(slot)) ?? { runs: 1, usd: 0 };
    return usd / runs;
  };
  for (const record of earlier) {
    endedUsd += spentOn(record);
    learn(record);
  }

  return {
    spentUsd: () => [...underWay.values()].reduce((sum, usd) => sum + usd, endedUsd),
    estimateUsd: (slots) => slots.reduce((sum, slot) => sum + meanOf(slot), 0),
    admit: (slot) => {
      const committed = [...underWay].reduce((sum, [other, usd]) => sum + Math.max(usd, meanOf(other)), endedUsd);
      const fits = committed < capUsd && committed + meanOf(slot) <= capUsd;
      if (fits) underWay.set(slot, 0);
      return fits;
    },
    report: (slot, costUsd) => void underWay.set(slot, costUsd),
    settle: (slot, record) => {
      underWay.delete(slot);
      endedUsd += spentOn(record) - record.earlierCostUsd;
      learn(record);
    },
  };
};
