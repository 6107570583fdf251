import * as Effect from "effect/Effect";
import type { Agent, ModelUsage, Turn } from "../../ports/agent.ts";
import type { Bill } from "../domain/bill.ts";
import type { Message } from "../domain/message.ts";
import type { PriceOverrides } from "../domain/prices.ts";
import { billOfTurn } from "../run/tally.ts";

/** All that an agent did in one run, however the run ended. */
export interface Tape {
  /** The agent, with each of its turns taken down. */
  readonly agent: Agent["Type"];
  readonly turns: ReadonlyArray<Turn>;
  readonly messages: ReadonlyArray<Message>;
  /** Of the turns that have ended, and of the requests so far of the one under way. */
  readonly bill: () => Bill;
}

/** `onSpend` is told the bill whenever it has grown. */
export const makeTape = (agent: Agent["Type"], overrides: PriceOverrides, onSpend: (bill: Bill) => void): Tape => {
  const turns: Array<Turn> = [];
  const messages: Array<Message> = [];
  const underWay = new Map<string, ModelUsage>();

  const bill = (): Bill => billOfTurn([...turns.flatMap(({ spending }) => spending), ...underWay.values()], overrides);

  const turn: Agent["Type"]["turn"] = (request) => {
    const keep = (ended: Turn): Effect.Effect<void> =>
      Effect.sync(() => {
        underWay.clear();
        turns.push(ended);
        messages.push({ role: "user", text: request.prompt, toolCalls: [] }, ...ended.messages);
      });
    return Effect.suspend(() => {
      onSpend(bill());
      return agent.turn({
        ...request,
        onRequest: (made) => {
          underWay.set(made.id, made);
          onSpend(bill());
          request.onRequest?.(made);
        },
        onInterrupt: (partial) => Effect.zipRight(keep(partial), request.onInterrupt?.(partial) ?? Effect.void),
      });
    }).pipe(Effect.tapBoth({ onSuccess: keep, onFailure: ({ partial }) => keep(partial) }));
  };

  return { agent: { name: agent.name, turn }, turns, messages, bill };
};
