import * as Effect from "effect/Effect";
import * as Ref from "effect/Ref";
import { addBills, NO_BILL } from "../../../core/domain/bill.ts";
import { failOpen } from "../../../core/domain/fail-open.ts";
import type { LedgerEntry } from "../../../core/domain/ledger-entry.ts";
import type { Settings } from "../../../core/domain/settings.ts";
import { billOfEntry } from "../../../core/ledger/record.ts";
import { makeRecorder, type Recorder } from "../../../core/ledger/recorder.ts";
import type { Thread } from "../../../core/thread/facts.ts";
import type { Ledger } from "../../../ports/ledger.ts";
import type { Session } from "../../../ports/session.ts";
import { Store } from "../../../ports/store.ts";
import { userPrices } from "../prices.ts";

/** Ports are bound anew for each hook, but a process's ledger files outlive them. */
export const RECORDER: Recorder = makeRecorder();

interface LedgerNeeds {
  readonly session: Session["Type"];
  readonly store: Store["Type"];
  readonly settings: Settings;
  readonly thread: Thread["Type"];
  readonly subagent: string | undefined;
}

export const ledgerOf = ({ session, store, settings, thread, subagent }: LedgerNeeds): Ledger["Type"] => {
  const spend = (entry: LedgerEntry): Effect.Effect<void> =>
    userPrices.pipe(
      Effect.provideService(Store, store),
      Effect.flatMap((overrides) =>
        Ref.update(thread, (facts) => {
          const bill = billOfEntry(entry, { overrides }) ?? NO_BILL;
          const { usd, unpricedModels } = addBills({ ...NO_BILL, ...facts.spent }, bill);
          return { ...facts, spent: { usd, unpricedModels } };
        }),
      ),
    );

  const write = (entry: LedgerEntry): Effect.Effect<void> =>
    session.identity.pipe(
      failOpen("recording with no project", Effect.succeed({ project: "", threadId: undefined })),
      Effect.flatMap(({ project, threadId }) =>
        RECORDER.record(store, project, { thread: threadId, subagent, ...entry }),
      ),
    );

  return {
    // A goal's cost cap reads what was spent, so that is kept even when nothing is recorded.
    record: (entry) =>
      Effect.all([
        entry.kind === "turn" || entry.kind === "side-call" ? spend(entry) : Effect.void,
        settings.ledger ? write(entry) : Effect.void,
      ]).pipe(Effect.asVoid, Effect.uninterruptible),
  };
};
