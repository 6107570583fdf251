import { clip } from "../domain/clip.ts";

/** Pins are paid for after each compaction, by each subagent and in each advisor call: about 1,000 tokens at most. */
export const PIN_LIMITS = { count: 40, charsEach: 500, chars: 4_000 };

export interface Refusal {
  readonly rule: string;
  readonly reason: string;
}

export interface PinChange {
  readonly pins: ReadonlyArray<string>;
  readonly added: ReadonlyArray<string>;
  /** What did not fit. The caller must tell the user: `refusalLineOf` words it. */
  readonly refused: ReadonlyArray<Refusal>;
}

/** A rule typed again with other spacing, capitals, quotes or closing mark is the same rule. */
export const ruleKeyOf = (rule: string): string =>
  rule
    .replace(/[‘’“”"'`]/g, "")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/[.!;]$/, "")
    .replace(/(?<![^ ])\p{L}+(?![^ ,])/gu, (word) => word.toLowerCase());

const obstacleOf = (pins: ReadonlyArray<string>, rule: string): string | undefined => {
  if (rule.length > PIN_LIMITS.charsEach) return `it is over ${PIN_LIMITS.charsEach} characters`;
  if (pins.length >= PIN_LIMITS.count) return `there are ${PIN_LIMITS.count} pins already`;
  const chars = pins.reduce((sum, pin) => sum + pin.length, rule.length);
  return chars > PIN_LIMITS.chars ? `the pins would be over ${PIN_LIMITS.chars} characters` : undefined;
};

/** Adds the rules that are new. A pin is never cut or pushed out: when the list is full, the newcomer is refused. */
export const addPins = (pinned: ReadonlyArray<string>, rules: ReadonlyArray<string>): PinChange => {
  const pins = [...pinned];
  const seen = new Set(["", ...pins.map(ruleKeyOf)]);
  const refused: Array<Refusal> = [];
  for (const rule of rules.map((text) => text.trim())) {
    const key = ruleKeyOf(rule);
    if (seen.has(key)) continue;
    seen.add(key);
    const reason = obstacleOf(pins, rule);
    if (reason === undefined) pins.push(rule);
    else refused.push({ rule, reason });
  }
  return { pins, added: pins.slice(pinned.length), refused };
};

const QUOTED_CHARS = 120;

export const refusalLineOf = ({ rule, reason }: Refusal): string =>
  `Not pinned, because ${reason}: ${clip(rule.replace(/\s+/g, " "), QUOTED_CHARS)}`;
