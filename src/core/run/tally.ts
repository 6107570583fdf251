import * as Effect from "effect/Effect";
import * as Ref from "effect/Ref";
import type { ModelUsage, Turn } from "../../ports/agent.ts";
import type { Model } from "../../ports/model.ts";
import { addBills, type Bill, billOf, NO_BILL } from "../domain/bill.ts";
import type { PriceOverrides } from "../domain/prices.ts";
import type { Usage } from "../domain/usage.ts";
import type { Chain } from "../memory/chain.ts";
import type { MemoryChoice } from "../memory/policy.ts";

export interface TakenTurn extends Turn {
  readonly prompt: string;
  readonly memory: MemoryChoice;
}

/** A run so far. */
export interface Tally {
  readonly chain: Chain;
  readonly turns: ReadonlyArray<TakenTurn>;
  /** The agent's own spending: one call for each turn and model. */
  readonly bill: Bill;
  readonly sideCalls: Bill;
}

export interface SideCall {
  readonly model: string;
  readonly usage?: Usage | undefined;
}

export const billOfTurn = (spending: ReadonlyArray<ModelUsage>, overrides: PriceOverrides | undefined): Bill =>
  spending
    .map(({ model, usage, hourCacheWrite }) => billOf(model, usage, { overrides, hourCacheWrite, isSum: true }))
    .reduce(addBills, NO_BILL);

export const addSideCall = (
  tally: Ref.Ref<Tally>,
  { model, usage }: SideCall,
  overrides: PriceOverrides | undefined,
): Effect.Effect<void> =>
  Ref.update(tally, (it) => ({ ...it, sideCalls: addBills(it.sideCalls, billOf(model, usage, { overrides })) }));

/** A backend whose every call, answered or not, is added to the run's side calls. */
export const talliedModelOf = (
  backend: Model["Type"],
  tally: Ref.Ref<Tally>,
  overrides: PriceOverrides | undefined,
): Model["Type"] => {
  const add = (call: SideCall): Effect.Effect<void> => addSideCall(tally, call, overrides);
  return { complete: (request) => Effect.tapBoth(backend.complete(request), { onSuccess: add, onFailure: add }) };
};
