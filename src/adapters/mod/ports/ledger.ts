import * as Effect from "effect/Effect";
import type { Settings } from "../../../core/domain/settings.ts";
import { makeRecorder, type Recorder } from "../../../core/ledger/recorder.ts";
import { type LedgerNeeds, threadLedgerOf } from "../../../core/thread/spending.ts";
import type { Ledger } from "../../../ports/ledger.ts";
import { Store } from "../../../ports/store.ts";
import { userPrices } from "../prices.ts";
import { isOff } from "../switches.ts";

/** Ports are bound anew for each hook, but a process's ledger files outlive them. */
export const RECORDER: Recorder = makeRecorder();

export const ledgerOf = ({
  settings,
  ...needs
}: Omit<LedgerNeeds, "prices" | "recorder"> & { readonly settings: Settings }): Ledger["Type"] =>
  threadLedgerOf({
    ...needs,
    prices: Effect.provideService(userPrices, Store, needs.store),
    recorder: settings.ledger && !isOff("ledger") ? RECORDER : undefined,
  });
