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
  const rules = constraintsOf(reading).map((rule): Pin => ({ kind: "rule", text: rule }));
  const pins = new Map<string, Pin>();
  for (const pin of [...rules, ...literalsOf(reading)]) {
    if (!pins.has(pin.text)) pins.set(pin.text, pin);
  }
  return [...pins.values()];
}
