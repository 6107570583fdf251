/** One option: enough to decode it, to declare it in the plugin's manifest and to print it in the reference. */
export interface Setting<A> {
  readonly type: "boolean" | "number" | "string" | "list";
  readonly isValid: (value: unknown) => boolean;
  readonly default: A;
  /** What is valid, in words. */
  readonly accepts: string;
  readonly choices?: ReadonlyArray<string>;
  /** Where a list is split that comes as one text, which is how Claude Code's own dialog and flag store it. */
  readonly separator?: RegExp;
  readonly description: string;
  /** The plugin's manifest leaves out an option that only the CLI reads. */
  readonly isCliOnly?: true;
}

export const toggle = (value: boolean, description: string): Setting<boolean> => ({
  type: "boolean",
  isValid: (given) => typeof given === "boolean",
  default: value,
  accepts: "true or false",
  description,
});

export const text = (value: string, description: string): Setting<string> => ({
  type: "string",
  isValid: (given) => typeof given === "string",
  default: value,
  accepts: "text",
  description,
});

export const list = (description: string): Setting<ReadonlyArray<string>> => ({
  type: "list",
  isValid: (given) => Array.isArray(given) && given.every((item) => typeof item === "string"),
  default: [],
  accepts: "a list of texts",
  description,
});

export const lines = (description: string) => ({ ...list(description), separator: /\r?\n/ });

export const names = (description: string) => ({ ...list(description), separator: /[\s,]/ });

export const count = (value: number, [min, max]: readonly [number, number], description: string): Setting<number> => ({
  type: "number",
  isValid: (given) => Number.isInteger(given) && Number(given) >= min && Number(given) <= max,
  default: value,
  accepts: `a whole number from ${min} to ${max}`,
  description,
});

/** One of `choices`; the first is the default. */
export const choice = <const A extends string>(choices: readonly [A, ...A[]], description: string): Setting<A> => ({
  type: "string",
  isValid: (given) => choices.includes(given as A),
  default: choices[0],
  accepts: choices.join(", "),
  choices,
  description,
});

export const cliOnly = <A>(setting: Setting<A>): Setting<A> => ({ ...setting, isCliOnly: true });
