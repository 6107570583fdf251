import { constraintsOf } from "./constraints.ts";
import { literalsOf } from "./literals.ts";
import { readingOf } from "./reading.ts";

export type PinKind = "rule" | "command" | "flag" | "path" | "symbol" | "test" | "value";

/** Something in a request that must reach the agent letter for letter. `text` is a substring of the request. */
export interface Pin {
  readonly kind: PinKind;
  readonly text: string;
}

/** Every pin of a request, once each: its constraints first, then its literals. */
export function pinsOf(text: string): ReadonlyArray<Pin> {
  const reading = readingOf(text);
  const rules = constraintsOf(reading).map((rule): Pin => ({ kind: "rule", text: rule.text }));
  const pins = new Map<string, Pin>();
  for (const pin of [...rules, ...literalsOf(reading)]) {
    if (!pins.has(pin.text)) pins.set(pin.text, pin);
  }
  return [...pins.values()];
}

/**
 * The standing rules of a request, in the user's exact words: the constraints that still make sense, and still
 * bind, when read alone many turns later. "Never edit db/seeds" is one; "except in legacy/" is only a pin.
 */
export function rulesOf(text: string): ReadonlyArray<string> {
  const standing = constraintsOf(readingOf(text)).filter((rule) => rule.isStanding);
  return [...new Set(standing.map((rule) => rule.text))];
}
