import * as Effect from "effect/Effect";
import type { Ledger } from "../../ports/ledger.ts";
import { addPins, PIN_LIMITS, refusalLineOf } from "../memory/pin-list.ts";
import pinnedNotice from "../memory/pinned-notice.md";
import { pinsBlockOf } from "../memory/pins-block.ts";
import { noteThread } from "./facts.ts";
import { keepPins, type RecordPorts, recall, remember } from "./record.ts";
import { countAddition } from "./summary.ts";

export interface PinAnswer {
  readonly lines: ReadonlyArray<string>;
  /** The rule that was pinned, which the agent has yet to hear of. */
  readonly added?: string;
  readonly isRefused?: true;
}

const USAGE = "Use `/trimtab pin RULE`, `/trimtab unpin N` or `/trimtab unpin all`.";

/** A pin on one line of Markdown, showing the characters that were typed. */
const shownOf = (text: string): string => text.replace(/\s+/g, " ").replace(/[\\`*_<[~]/g, "\\$&");

/** The list as `/trimtab` shows it. */
export const pinLines: Effect.Effect<ReadonlyArray<string>, never, RecordPorts> = Effect.map(
  recall,
  ({ pins, refusals }) => [
    pins.length === 0 ? "on, none yet" : `on, ${pins.length} of at most ${PIN_LIMITS.count}`,
    ...pins.map((pin, at) => `(${at + 1}) ${shownOf(pin)}`),
    ...refusals.map(shownOf),
  ],
);

const pin = (typed: string): Effect.Effect<PinAnswer, never, RecordPorts> =>
  Effect.gen(function* () {
    const rule = /^["“]([^"“”]+)["”]$/.exec(typed)?.[1] ?? typed;
    const change = addPins((yield* recall).pins, [rule]);
    const [added] = change.added;
    if (change.refused.length > 0) return { lines: change.refused.map(refusalLineOf).map(shownOf), isRefused: true };
    if (added === undefined) return { lines: ["That rule is pinned already."] };
    return { lines: [`Pinned (${change.pins.length}) ${shownOf(added)}`, ...(yield* keepPins(change))], added };
  });

const unpin = (which: string): Effect.Effect<PinAnswer, never, RecordPorts> =>
  Effect.gen(function* () {
    const { pins } = yield* recall;
    const numbers = /^all$/i.test(which) ? pins.map((_, at) => at + 1) : which.split(/[\s,]+/).map(Number);
    if (pins.length === 0) return { lines: ["There are no pins."], isRefused: true };
    if (!numbers.every((number) => pins[number - 1] !== undefined)) {
      return { lines: [`Give a number from 1 to ${pins.length}, as \`/trimtab\` lists them.`], isRefused: true };
    }
    const kept = pins.filter((_, at) => !numbers.includes(at + 1));
    const dropped = pins.filter((text) => !kept.includes(text)).map((text) => `Unpinned: ${shownOf(text)}`);
    yield* noteThread({ pins: kept });
    return { lines: [...dropped, ...(yield* remember(() => ({ pins: kept, refusals: [] })))] };
  });

/** Answers `pin RULE` and `unpin N`. */
export const answerPinCommand = (args: string): Effect.Effect<PinAnswer, never, RecordPorts> => {
  const [, verb, operand] = /^(pin|unpin):?\s+(\S.*)$/is.exec(args.trim()) ?? [];
  if (verb === undefined || operand === undefined) return Effect.succeed({ lines: [USAGE], isRefused: true });
  return verb.toLowerCase() === "pin" ? pin(operand) : unpin(operand);
};

export const isPinCommand = (command: string, args: string): boolean =>
  command === "trimtab" && /^\s*(?:un)?pin\b/i.test(args);

/** What tells the agent of a new pin. Where it is sent the command itself, it has the words already. */
export const announce = (rule: string, seesCommand: boolean): Effect.Effect<string, never, Ledger> => {
  const text = (!seesCommand && pinsBlockOf([rule])) || pinnedNotice.trim();
  return Effect.as(countAddition(text), text);
};
