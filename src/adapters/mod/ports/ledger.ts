import * as Effect from "effect/Effect";
import type { Settings } from "../../../core/domain/settings.ts";
import { makeRecorder, type Recorder } from "../../../core/ledger/recorder.ts";
import { type LedgerNeeds, threadLedgerOf } from "../../../core/thread/spending.ts";
import type { Ledger } from "../../../ports/ledger.ts";
import type { SessionIdentity } from "../../../ports/session.ts";
import { Store } from "../../../ports/store.ts";
import { userPrices } from "../prices.ts";
import { isOff } from "../switches.ts";

/** Ports are bound anew for each hook, but a process's ledger files outlive them. */
export const RECORDER: Recorder = makeRecorder();

/** Asking costs two host calls a record, and the answer holds for a turn. Between turns the thread can change. */
let turn: { identity?: SessionIdentity } | undefined;

export const noteTurn = (isRunning: boolean): void => {
  turn = isRunning ? {} : undefined;
};

const identityOf = ({ identity }: LedgerNeeds["session"]): typeof identity =>
  Effect.suspend(() => {
    const asking = turn;
    if (asking?.identity) return Effect.succeed(asking.identity);
    return Effect.tap(identity, (found) => {
      if (asking) asking.identity = found;
    });
  });

export const ledgerOf = ({
  settings,
  ...needs
}: Omit<LedgerNeeds, "prices" | "recorder"> & { readonly settings: Settings }): Ledger["Type"] =>
  threadLedgerOf({
    ...needs,
    session: { ...needs.session, identity: identityOf(needs.session) },
    prices: Effect.provideService(userPrices, Store, needs.store),
    recorder: settings.ledger && !isOff("ledger") ? RECORDER : undefined,
  });
