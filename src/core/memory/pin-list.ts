/** Pins are paid for after each compaction, by each subagent and in each advisor call: about 1,000 tokens at most. */
export const PIN_LIMITS = { count: 40, charsEach: 500, chars: 4_000 };

export interface PinLists {
  /** The rules that were pinned by command. Nothing else is ever stated as one. */
  readonly pins: ReadonlyArray<string>;
  /** What version 0.1 took for rules. They are carried as fragments, until they are unpinned. */
  readonly guessed: ReadonlyArray<string>;
}

export interface PinAnswer {
  /** For the user, in plain text. */
  readonly lines: ReadonlyArray<string>;
  /** Absent when nothing has changed. */
  readonly lists?: PinLists;
  /** The rule that was pinned, which the agent has yet to hear of. */
  readonly added?: string;
  readonly isRefused?: true;
}

/** A rule typed again with other spacing, capitals, quotes or closing mark is the same rule. */
const keyOf = (rule: string): string =>
  rule
    .replace(/[‘’“”"'`]/g, "")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/[.!;]$/, "")
    .replace(/(?<![^ ])\p{L}+(?![^ ,])/gu, (word) => word.toLowerCase());

const oneLineOf = (text: string): string => text.replace(/\s+/g, " ");
const refused = (line: string): PinAnswer => ({ lines: [line], isRefused: true });

const obstacleOf = (pins: ReadonlyArray<string>, rule: string): string | undefined => {
  if (rule.length > PIN_LIMITS.charsEach) return `it is over ${PIN_LIMITS.charsEach} characters`;
  if (pins.length >= PIN_LIMITS.count) return `there are ${PIN_LIMITS.count} pins already`;
  return pins.join("").length + rule.length > PIN_LIMITS.chars
    ? `the pins would be over ${PIN_LIMITS.chars} characters`
    : undefined;
};

/** A pin is never cut or pushed out: when the list is full, the newcomer is refused. One that is pinned again goes last. */
export const pinned = (lists: PinLists, typed: string): PinAnswer => {
  const rule = /^["“]([^"“”]+)["”]$/.exec(typed)?.[1] ?? typed;
  const isOther = (text: string): boolean => keyOf(text) !== keyOf(rule);
  if (lists.pins.slice(-1).some((last) => !isOther(last))) return { lines: ["That rule is pinned already."] };
  const others = lists.pins.filter(isOther);
  const obstacle = obstacleOf(others, rule);
  if (obstacle !== undefined) return refused(`Not pinned, because ${obstacle}.`);
  return {
    lines: [`Pinned (${others.length + 1}) ${oneLineOf(rule)}`],
    lists: { pins: [...others, rule], guessed: lists.guessed.filter(isOther) },
    added: rule,
  };
};

const unpinned = ({ pins, guessed }: PinLists, which: string): PinAnswer => {
  const all = [...pins, ...guessed];
  const numbers = /^all$/i.test(which) ? all.map((_, at) => at + 1) : which.split(/[\s,]+/).map(Number);
  if (all.length === 0) return refused("There are no pins.");
  if (!numbers.every((number) => all[number - 1] !== undefined))
    return refused(`Give a number from 1 to ${all.length}, as the pins are listed.`);
  const dropped = all.filter((_, at) => numbers.includes(at + 1));
  const isKept = (text: string): boolean => !dropped.includes(text);
  return {
    lines: dropped.map((text) => `Unpinned: ${oneLineOf(text)}`),
    lists: { pins: pins.filter(isKept), guessed: guessed.filter(isKept) },
  };
};

/** What `pin RULE` and `unpin N` do to the lists. `command` is what the user types before those words. */
export const pinCommandOf = (lists: PinLists, words: string, command = "/trimtab"): PinAnswer => {
  const [, verb, operand] = /^(pin|unpin):?\s+(\S.*)$/is.exec(words.trim()) ?? [];
  if (verb === undefined || operand === undefined)
    return refused(`Use ${command} pin RULE, ${command} unpin N or ${command} unpin all.`);
  return verb.toLowerCase() === "pin" ? pinned(lists, operand) : unpinned(lists, operand);
};

/** The lists, numbered for `unpin`. */
export const listLinesOf = ({ pins, guessed }: PinLists): ReadonlyArray<string> => [
  pins.length === 0 ? "on, none yet" : `on, ${pins.length} of at most ${PIN_LIMITS.count}`,
  ...[...pins, ...guessed.map((text) => `${text} (kept from version 0.1 as a fragment; pin it to make it a rule)`)].map(
    (text, at) => `(${at + 1}) ${oneLineOf(text)}`,
  ),
];
