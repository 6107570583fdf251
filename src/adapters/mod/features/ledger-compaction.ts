import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { sizeOf } from "../../../core/domain/bill.ts";
import { jsonOfLine } from "../../../core/domain/json-line.ts";
import type { ApiReply } from "../../../core/domain/transcript-event.ts";
import { Ledger } from "../../../ports/ledger.ts";
import { MODEL_CALLS_FILE, makeModelCallReader } from "../../transcript/claude-calls.ts";
import { usageOfAnthropic } from "../../wire/anthropic-usage.ts";
import type { Hook, PluginServices } from "../feature.ts";
import { callHost, type HostError } from "../host.ts";

export interface CompactionMeter {
  readonly hook: Hook<"session.compact">;
  /** Records what the compactions since the last call were billed for beyond what the host reported. */
  readonly settle: Effect.Effect<void, HostError, PluginServices>;
}

interface Unsettled {
  readonly sinceMs: number;
  readonly callsFile: string;
  /** The sizes of the requests that are on the ledger already. */
  readonly recorded: Array<number>;
}

const record = ({ model, usage, hourCacheWrite }: Pick<ApiReply, "model" | "usage" | "hourCacheWrite">) =>
  Effect.flatMap(Ledger, (ledger) =>
    ledger.record({ kind: "turn", agent: "claude", model, usage, hourCacheWrite, step: 0, by: "compaction" }),
  );

const unrecordedOf = (calls: string, { sinceMs, recorded }: Unsettled): ReadonlyArray<ApiReply> => {
  const read = makeModelCallReader();
  const unmatched = [...recorded];
  return calls
    .split("\n")
    .flatMap((line) => read(jsonOfLine(line)) ?? [])
    .filter((event) => event.kind === "reply")
    .filter(({ purpose, at, usage }) => {
      if (purpose !== "compaction" || at < sinceMs) return false;
      const match = unmatched.indexOf(sizeOf(usage));
      if (match >= 0) unmatched.splice(match, 1);
      return match < 0 && sizeOf(usage) > 0;
    });
};

/**
 * The host reports one request for a compaction. When it dislikes the summary it makes a second, and when it gives up it
 * reports none. Those are found afterwards in its own log of calls, which it writes a little later.
 */
export const makeCompactionMeter = (): CompactionMeter => {
  let unsettled: Unsettled | undefined;
  let running = 0;

  const hook: CompactionMeter["hook"] = (event, next) =>
    Effect.gen(function* () {
      running++;
      const sinceMs = yield* Clock.currentTimeMillis;
      const [model, { transcriptPath }] = yield* callHost(({ session }) =>
        Promise.all([session.model(), session.info()]),
      );
      unsettled ??= { sinceMs, callsFile: transcriptPath.replace(/\.jsonl$/, `/${MODEL_CALLS_FILE}`), recorded: [] };
      const result = yield* next(event);
      if (result.skip === undefined && result.usage !== undefined) {
        const usage = usageOfAnthropic(result.usage);
        unsettled.recorded.push(sizeOf(usage));
        yield* record({ model, usage });
      }
      return result;
    }).pipe(Effect.ensuring(Effect.sync(() => running--)));

  const settle = Effect.gen(function* () {
    const due = unsettled;
    if (due === undefined || running > 0) return;
    unsettled = undefined;
    const calls = yield* callHost(async ({ fs }) => ((await fs.exists(due.callsFile)) ? fs.read(due.callsFile) : ""));
    yield* Effect.forEach(unrecordedOf(calls, due), record);
  });

  return { hook, settle };
};
