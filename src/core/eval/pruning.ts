import * as Effect from "effect/Effect";
import type { Store } from "../../ports/store.ts";
import { settingsOf } from "../domain/settings.ts";
import { readLedger } from "../ledger/reader.ts";
import type { Arm } from "./case.ts";
import type { RunRecord } from "./record.ts";

/** What pruning did in one run, from the ledger in the run's own state folder. */
export const countPruning = (arm: Arm): Effect.Effect<RunRecord["pruning"], never, Store> =>
  Effect.gen(function* () {
    const given = arm.agent === "codex" ? arm.proxy : arm.plugin;
    const settings = given ? settingsOf(given).settings : undefined;
    if (!settings?.ledger || settings.prune === "off") return undefined;
    const kinds: Array<string> = [];
    yield* readLedger(0, (records) => kinds.push(...records.map(({ kind }) => kind)));
    const countOf = (wanted: string): number => kinds.filter((kind) => kind === wanted).length;
    return { batches: countOf("prune"), secondReads: countOf("second-read") };
  }).pipe(Effect.orElseSucceed(() => undefined));
