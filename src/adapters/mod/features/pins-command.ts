import * as Effect from "effect/Effect";
import { addPins, PIN_LIMITS, refusalLineOf } from "../../../core/memory/pin-list.ts";
import { noteThread } from "../../../core/thread/facts.ts";
import { keepPins, recall, remember } from "../../../core/thread/record.ts";
import type { PluginServices } from "../feature.ts";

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
export const pinLines: Effect.Effect<ReadonlyArray<string>, never, PluginServices> = Effect.map(
  recall,
  ({ pins, refusals }) => [
    pins.length === 0 ? "on, none yet" : `on, ${pins.length} of at most ${PIN_LIMITS.count}`,
    ...pins.map((pin, at) => `(${at + 1}) ${shownOf(pin)}`),
    ...refusals.map(shownOf),
  ],
);

const pin = (typed: string): Effect.Effect<PinAnswer, never, PluginServices> =>
  Effect.gen(function* () {
    const rule = /^["“]([^"“”]+)["”]$/.exec(typed)?.[1] ?? typed;
    const change = addPins((yield* recall).pins, [rule]);
    const [added] = change.added;
    if (change.refused.length > 0) return { lines: change.refused.map(refusalLineOf).map(shownOf), isRefused: true };
    if (added === undefined) return { lines: ["That rule is pinned already."] };
    return { lines: [`Pinned (${change.pins.length}) ${shownOf(added)}`, ...(yield* keepPins(change))], added };
  });

const unpin = (which: string): Effect.Effect<PinAnswer, never, PluginServices> =>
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
export const answerPinCommand = (args: string): Effect.Effect<PinAnswer, never, PluginServices> => {
  const [, verb, operand] = /^(pin|unpin):?\s+(\S.*)$/is.exec(args.trim()) ?? [];
  if (verb === undefined || operand === undefined) return Effect.succeed({ lines: [USAGE], isRefused: true });
  return verb.toLowerCase() === "pin" ? pin(operand) : unpin(operand);
};

export const isPinCommand = (command: string, args: string): boolean =>
  command === "trimtab" && /^\s*(?:un)?pin\b/i.test(args);
