import * as Effect from "effect/Effect";
import { makeBudget } from "./budget.ts";
import { cellOf, folderOf, type Slot } from "./plan.ts";
import { isScored, type RunRecord, spentOn } from "./record.ts";

/** One attempt at a run. */
export interface Attempt {
  readonly slot: Slot;
  readonly earlierCostUsd: number;
  /** Takes what the run has cost so far, and says whether the eval is still within its cap. */
  readonly mayGoOn: (costUsd: number) => boolean;
}

export type Progress =
  | { readonly kind: "resumed"; readonly reused: number }
  | { readonly kind: "started"; readonly slot: Slot }
  | { readonly kind: "ended"; readonly record: RunRecord; readonly spentUsd: number }
  | { readonly kind: "piloted"; readonly left: number; readonly spentUsd: number; readonly estimateUsd: number };

export interface Experiment<E, R> {
  readonly slots: ReadonlyArray<Slot>;
  /** Records of these slots from an earlier sitting. The scored ones are reused, and the censored ones made again. */
  readonly earlier: ReadonlyArray<RunRecord>;
  readonly jobs: number;
  readonly capUsd: number | undefined;
  /** Makes one run and stores its record. It fails only when no other run could succeed either. */
  readonly perform: (attempt: Attempt) => Effect.Effect<RunRecord, E, R>;
  readonly onProgress: (progress: Progress) => Effect.Effect<void>;
}

/** Why runs were left unmade. */
export interface Stop {
  readonly reason: "cost-cap" | "unpriced" | "pilot";
  readonly message: string;
}

/** Censorings that the next run would meet too. */
const LASTING = new Set(["login", "not-found"]);

const pilotStopOf = (pilot: ReadonlyArray<RunRecord>): Stop | undefined => {
  const broken = pilot.some(isScored) ? pilot.find(({ censoring }) => LASTING.has(censoring?.reason ?? "")) : pilot[0];
  return broken && { reason: "pilot", message: `the pilot of ${cellOf(broken)} failed: ${broken.censoring?.message}` };
};

/** Runs a pilot of one run an arm, then the rest in order, for as long as the cap allows. */
export const runExperiment = <E, R>(experiment: Experiment<E, R>): Effect.Effect<Stop | undefined, E, R> =>
  Effect.gen(function* () {
    const { slots, earlier, jobs, capUsd, perform, onProgress } = experiment;
    const before = new Map(earlier.map((record) => [folderOf(record), record]));
    // The cap cannot count a run that had no price, so that one is made again, with the prices of today.
    const isUncounted = ({ costUsd }: RunRecord): boolean => capUsd !== undefined && costUsd === "unpriced";
    const reused = earlier.filter((record) => isScored(record) && !isUncounted(record));
    const done = new Set(reused.map(folderOf));
    const budget = makeBudget(capUsd ?? Number.POSITIVE_INFINITY, earlier);
    const overCap: Stop = { reason: "cost-cap", message: `the cap of $${capUsd} allows no more runs` };
    let stop: Stop | undefined;

    const checkPrice = (record: RunRecord): void => {
      if (!isUncounted(record)) return;
      stop ??= {
        reason: "unpriced",
        message: `${cellOf(record)} uses a model with no known price (${record.models.join(" or ")}), so no cap can hold`,
      };
    };

    const attempt = (slot: Slot): Effect.Effect<ReadonlyArray<RunRecord>, E, R> =>
      Effect.gen(function* () {
        // Once one run does not fit, none starts: going on with the cheap arms alone would unbalance the comparison.
        if (stop === undefined && !budget.admit(slot)) stop = overCap;
        if (stop !== undefined) return [];
        yield* onProgress({ kind: "started", slot });
        const previous = before.get(folderOf(slot));
        const mayGoOn = (costUsd: number): boolean => {
          budget.report(slot, costUsd);
          const isWithin = capUsd === undefined || budget.spentUsd() <= capUsd;
          if (!isWithin) stop ??= overCap;
          return isWithin;
        };
        const record = yield* perform({ slot, earlierCostUsd: previous ? spentOn(previous) : 0, mayGoOn });
        budget.settle(slot, record);
        checkPrice(record);
        yield* onProgress({ kind: "ended", record, spentUsd: budget.spentUsd() });
        return [record];
      });
    const attemptAll = (some: ReadonlyArray<Slot>) => Effect.forEach(some, attempt, { concurrency: jobs });

    const tried = new Set(reused.map(cellOf));
    const left = slots.filter((slot) => !done.has(folderOf(slot)));
    const pilot = new Set(left.filter((slot) => !tried.has(cellOf(slot)) && tried.add(cellOf(slot))));
    const rest = left.filter((slot) => !pilot.has(slot));

    if (reused.length > 0) yield* onProgress({ kind: "resumed", reused: reused.length });
    const piloted = (yield* attemptAll([...pilot])).flat();
    stop ??= pilotStopOf(piloted);
    if (stop !== undefined || rest.length === 0) return stop;
    const [spentUsd, estimateUsd] = [budget.spentUsd(), budget.estimateUsd(rest)];
    yield* onProgress({ kind: "piloted", left: rest.length, spentUsd, estimateUsd });
    yield* attemptAll(rest);
    return stop;
  });
