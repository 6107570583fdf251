import * as Effect from "effect/Effect";
import type { ModelUsage, Turn } from "../../ports/agent.ts";
import type { Store } from "../../ports/store.ts";
import { failOpen } from "../domain/fail-open.ts";
import { isWithin } from "../domain/paths.ts";
import { modelKeyOf } from "../domain/prices.ts";
import { countsOf, subtractUsage } from "../domain/usage.ts";
import { readLedger } from "../ledger/reader.ts";

export interface Split {
  readonly own: ReadonlyArray<ModelUsage>;
  readonly sideCalls: ReadonlyArray<ModelUsage>;
}

const inputOf = (entries: ReadonlyArray<ModelUsage>, model: string): number =>
  entries
    .filter((entry) => modelKeyOf(entry.model) === modelKeyOf(model))
    .reduce((sum, { usage }) => sum + countsOf(usage).totalInput, 0);

/**
 * Takes side calls out of a turn's spending. Another session may have made one meanwhile, so a call counts only where
 * it fits into what the thread's own requests leave unexplained. The plugin knows a model by an alias, such as `opus`.
 */
export const splitOf = ({ spending, requests }: Turn, calls: ReadonlyArray<ModelUsage>): Split => {
  const own = [...spending];
  const sideCalls: Array<ModelUsage> = [];
  for (const call of calls) {
    for (const [at, spent] of own.entries()) {
      const rest = modelKeyOf(spent.model).includes(modelKeyOf(call.model)) && subtractUsage(spent.usage, call.usage);
      if (!rest || countsOf(rest).totalInput < inputOf(requests, spent.model)) continue;
      own[at] = { ...spent, usage: rest };
      sideCalls.push({ model: spent.model, usage: call.usage });
      break;
    }
  }
  return { own: own.filter(({ usage }) => Object.values(usage).some((count) => count > 0)), sideCalls };
};

/** Claude's account of a turn includes the plugin's side calls. The ledger, which the plugin writes, says which they were. */
export const splitClaudeTurn = (turn: Turn, cwd: string, sinceMs: number): Effect.Effect<Split, never, Store> =>
  Effect.gen(function* () {
    const calls: Array<ModelUsage> = [];
    if (turn.spending.some(({ model }) => inputOf(turn.spending, model) > inputOf(turn.requests, model))) {
      yield* readLedger(sinceMs, (records) => {
        for (const record of records) {
          if (record.kind !== "side-call" || record.usage === undefined || !isWithin(record.project, cwd)) continue;
          calls.push({ model: record.model, usage: record.usage });
        }
      }).pipe(failOpen("the plugin's side calls are counted with the agent's", Effect.void));
    }
    return splitOf(turn, calls);
  });
