import * as Effect from "effect/Effect";
import * as Ref from "effect/Ref";
import type { Ledger } from "../../ports/ledger.ts";
import type { Session } from "../../ports/session.ts";
import type { Store } from "../../ports/store.ts";
import { addBills, NO_BILL } from "../domain/bill.ts";
import { failOpen } from "../domain/fail-open.ts";
import type { LedgerEntry } from "../domain/ledger-entry.ts";
import type { PriceOverrides } from "../domain/prices.ts";
import { billOfEntry } from "../ledger/record.ts";
import type { Recorder } from "../ledger/recorder.ts";
import type { Thread } from "./facts.ts";

export interface LedgerNeeds {
  readonly session: Session["Type"];
  readonly store: Store["Type"];
  readonly thread: Thread["Type"];
  readonly subagent: string | undefined;
  readonly prices: Effect.Effect<PriceOverrides>;
  /** Absent while recording is off. */
  readonly recorder: Recorder | undefined;
}

/** A thread's ledger. A goal's cost cap reads what was spent, so that is added up even when nothing is recorded. */
export const threadLedgerOf = ({ session, store, thread, subagent, prices, recorder }: LedgerNeeds): Ledger["Type"] => {
  const spend = (entry: LedgerEntry): Effect.Effect<void> =>
    entry.kind === "turn" || entry.kind === "side-call"
      ? Effect.flatMap(prices, (overrides) =>
          Ref.update(thread, (facts) => {
            const bill = billOfEntry(entry, { overrides }) ?? NO_BILL;
            const { usd, unpricedModels } = addBills({ ...NO_BILL, ...facts.spent }, bill);
            return { ...facts, spent: { usd, unpricedModels } };
          }),
        )
      : Effect.void;

  const write = (entry: LedgerEntry): Effect.Effect<void> =>
    recorder
      ? session.identity.pipe(
          failOpen("recording with no project", Effect.succeed({ project: "", threadId: undefined })),
          Effect.flatMap(({ project, threadId }) =>
            recorder.record(store, project, { thread: threadId, subagent, ...entry }),
          ),
        )
      : Effect.void;

  return { record: (entry) => Effect.uninterruptible(Effect.zipRight(spend(entry), write(entry))) };
};
