import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { addBills, type Bill, billOf, NO_BILL } from "../../core/domain/bill.ts";
import { failOpen } from "../../core/domain/fail-open.ts";
import type { PriceOverrides } from "../../core/domain/prices.ts";
import type { Usage } from "../../core/domain/usage.ts";
import { Ledger } from "../../ports/ledger.ts";
import { Store } from "../../ports/store.ts";
import { appendJournal, readJournal, threadFolderOf } from "./journal.ts";
import { threadIdOf } from "./sender.ts";

/** Set for a Codex that runs behind the proxy, and so for its hooks. */
export const METERED_VARIABLE = "TRIMTAB_CODEX_PROXY";

/**
 * What the proxy has seen a session spend, with its subagents. `undefined` where that is not all that it spends: with no
 * proxy, or when a reply came without its usage. Once the model `hasAnswered`, an empty journal means no proxy too.
 */
export const spentBehindProxy = (
  session: string,
  hasAnswered: boolean,
  env: NodeJS.ProcessEnv,
  overrides?: PriceOverrides,
): Effect.Effect<Bill | undefined, never, Store> =>
  Effect.gen(function* () {
    if (!env[METERED_VARIABLE] || threadIdOf(session) === undefined) return undefined;
    const replies = (yield* Effect.flatMap(threadFolderOf(session), readJournal)).filter(
      (line) => line.kind === "reply",
    );
    const bill = replies.reduce(
      (sum, { model, usage, at }) => addBills(sum, billOf(model, usage, { overrides, at })),
      NO_BILL,
    );
    return bill.unmetered > 0 || (hasAnswered && bill.calls === 0) ? undefined : bill;
  }).pipe(Effect.orElseSucceed(() => undefined));

/** Adds the side calls that `work` makes to the session's spending. Each hook is a process, and could not carry a sum. */
export const countingSideCalls =
  (session: string, env: NodeJS.ProcessEnv) =>
  <A, E, R>(work: Effect.Effect<A, E, R>): Effect.Effect<A, E, R | Store | Ledger> =>
    Effect.flatMap(Store, (store) => {
      if (!env[METERED_VARIABLE] || threadIdOf(session) === undefined) return work;
      const count = (model: string, usage: Usage) =>
        Effect.all([threadFolderOf(session), Clock.currentTimeMillis]).pipe(
          Effect.flatMap(([folder, at]) => appendJournal(folder, [{ kind: "reply", at, model, usage }])),
          Effect.provideService(Store, store),
          failOpen("a side call is not counted toward the goal's cost", Effect.void),
        );
      return Effect.updateService(work, Ledger, ({ record }) => ({
        record: (entry) =>
          Effect.zipRight(
            entry.kind === "side-call" && entry.usage ? count(entry.model, entry.usage) : Effect.void,
            record(entry),
          ),
      }));
    });
