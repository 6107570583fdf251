import * as Effect from "effect/Effect";
import type { Settings } from "../../../core/domain/settings.ts";
import { recorderOf } from "../../../core/ledger/recorder.ts";
import type { Ledger } from "../../../ports/ledger.ts";
import type { Session } from "../../../ports/session.ts";
import type { Store } from "../../../ports/store.ts";
import type { HostCalls } from "../host.ts";
import type { Thread } from "../thread.ts";

interface LedgerNeeds {
  readonly host: HostCalls;
  readonly session: Session["Type"];
  readonly store: Store["Type"];
  readonly settings: Settings;
  readonly thread: Thread["Type"];
}

export const ledgerOf = ({ session, store, settings }: LedgerNeeds): Ledger["Type"] =>
  settings.ledger
    ? recorderOf(
        store,
        Effect.map(session.identity, ({ project }) => project),
      )
    : { record: () => Effect.void };
