import { realpath } from "node:fs/promises";
import * as Effect from "effect/Effect";
import { folderOf, mismatchOf, type Plan, slotsOf } from "../../../core/eval/plan.ts";
import { isScored } from "../../../core/eval/record.ts";
import { FileError, onFile } from "./error.ts";
import { copyRun, readPlan, readRecords } from "./results.ts";

/** The one plan that all the shards in `folders` follow. */
export const sharedPlan = ([first, ...rest]: readonly [string, ...string[]]): Effect.Effect<Plan, FileError> =>
  Effect.gen(function* () {
    const plan = yield* readPlan(first);
    for (const folder of rest) {
      const why = mismatchOf(plan, yield* readPlan(folder));
      if (why) return yield* new FileError({ message: `${first} and ${folder} are no shards of one eval: ${why}` });
    }
    return plan;
  });

/** Copies the shards' runs into `out`. Each place in the plan is filled once, and a scored run wins over a censored one. */
export const gather = (plan: Plan, folders: ReadonlyArray<string>, out: string): Effect.Effect<void, FileError> =>
  Effect.gen(function* () {
    const slots = slotsOf(plan);
    const target = yield* onFile(out, () => realpath(out));
    const sources = yield* Effect.forEach(folders, (folder) => onFile(folder, () => realpath(folder)));
    const found = yield* Effect.forEach(sources, (source) =>
      Effect.map(readRecords(source, slots), (records) => records.map((record) => ({ source, record }))),
    );
    const worstFirst = found.flat().sort((a, b) => Number(isScored(a.record)) - Number(isScored(b.record)));
    for (const { source, record } of new Map(worstFirst.map((it) => [folderOf(it.record), it])).values()) {
      if (source !== target) yield* copyRun(source, target, record);
    }
  });
