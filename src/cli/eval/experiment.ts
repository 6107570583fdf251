import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Predicate from "effect/Predicate";
import { defaultFolderOf } from "../../adapters/lab/eval/default-folder.ts";
import { planOf } from "../../adapters/lab/eval/planning.ts";
import { scriptOf } from "../../adapters/lab/eval/playbook.ts";
import { claim, readRecords, removeRuns } from "../../adapters/lab/eval/results.ts";
import { loadScript } from "../../adapters/lab/eval/script-file.ts";
import { runTrial, type Trial } from "../../adapters/lab/eval/trial.ts";
import type { Case } from "../../core/eval/case.ts";
import { cellOf, type Shard, slotsOf } from "../../core/eval/plan.ts";
import { runExperiment } from "../../core/eval/workflow.ts";
import { badInput, Failure } from "../failure.ts";
import type { CliServices } from "../layers.ts";
import { note } from "../output.ts";
import { loadPrices } from "../prices.ts";
import { makeProgressView } from "../views/eval/progress.ts";
import { report, writeReport } from "./report.ts";

export interface ExperimentFlags {
  readonly scripted: boolean;
  readonly runs: number | undefined;
  readonly jobs: number | undefined;
  readonly maxCostUsd: number | undefined;
  readonly shard: Shard | undefined;
  readonly out: string | undefined;
  readonly fresh: boolean;
  readonly json: boolean;
}

/** Paid runs share one rate limit. Scripted ones need only a core each, and some 300 MB. */
const defaultJobsOf = (isScripted: boolean): number => (isScripted ? Math.min(4, availableParallelism()) : 1);

const folderFor = (cases: ReadonlyArray<Case>, { out, shard, scripted }: ExperimentFlags) => {
  const label = [
    cases[0]?.name,
    ...(cases.length > 1 ? ["and", cases.length - 1, "more"] : []),
    ...(shard ? ["shard", shard.index, "of", shard.count] : []),
  ].join("-");
  const identity = cases.map(({ folder }) => folder);
  return out === undefined ? defaultFolderOf(label, identity, scripted) : Effect.succeed(resolve(out));
};

/** A case with no script still shows that its scaffold, its arms and its graders run. */
const scriptFor = ({ name, folder }: Case) =>
  Effect.filterOrElse(loadScript(folder), Predicate.isNotUndefined, () =>
    Effect.as(
      note(`${name} has no script.yaml, so the scripted model does nothing.`),
      scriptOf({ rules: [], sideCalls: [] }),
    ),
  );

/** Runs the cases, or goes on with them, and reports. */
export const experiment = (
  cases: ReadonlyArray<Case>,
  flags: ExperimentFlags,
): Effect.Effect<number, Error, CliServices> =>
  Effect.gen(function* () {
    const { scripted: isScripted, shard, maxCostUsd: capUsd } = flags;
    if (!isScripted && capUsd === undefined) {
      return yield* badInput("a paid eval needs a cap: add --max-cost-usd X, or --scripted to run with no account");
    }
    const [out, prices, env] = [yield* folderFor(cases, flags), yield* loadPrices, process.env];
    const trials = new Map<string, Trial>();
    for (const it of cases) {
      const script = isScripted ? yield* scriptFor(it) : undefined;
      for (const arm of it.arms) {
        trials.set(cellOf({ case: it.name, arm: arm.name }), { case: it, arm, script, env, prices, out });
      }
    }
    const plan = yield* Effect.catchTag(
      planOf(cases, { isScripted, runs: flags.runs, env, out }),
      "ShellError",
      ({ message }) => new Failure({ outcome: "agent-failed", message }),
    );
    const [results, slots] = [{ out, plan, shard }, slotsOf(plan, shard)];
    yield* claim(out, plan, shard);
    if (flags.fresh) yield* removeRuns(out, slots);

    yield* note(`Runs planned: ${slots.length}, ${isScripted ? "scripted" : `within $${capUsd}`}. Results: ${out}`);
    for (const it of cases) yield* Effect.forEach(it.notes, (text) => note(`${it.name}: ${text}`));
    const view = makeProgressView(slots.length, isScripted);
    const stop = yield* runExperiment({
      slots,
      earlier: yield* readRecords(out, slots),
      jobs: flags.jobs ?? defaultJobsOf(isScripted),
      capUsd,
      perform: (attempt) => runTrial(trials.get(cellOf(attempt.slot)) as Trial, attempt),
      onProgress: view.show,
    }).pipe(
      Effect.ensuring(view.close),
      Effect.onError(() => Effect.ignore(writeReport(results))),
      Effect.onInterrupt(() => note("Finished runs are kept. The same command goes on from here.")),
    );
    return yield* report(results, flags.json, stop);
  }).pipe(Effect.scoped);
