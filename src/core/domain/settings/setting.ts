/**
 * What a project's file may do with a setting. A repository is not trusted, so there is no default.
 * - `never`: nothing.
 * - `replaces`: any value, and the nearest file wins.
 * - `unless-off`: the same, but what the user switched off stays off.
 * - `adds`: more items for the list, and none is taken away.
 * - `only`: that one value, which is the safe side.
 */
export type ProjectRight = "never" | "replaces" | "unless-off" | "adds" | { readonly only: boolean | string };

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
  readonly range?: readonly [min: number, max: number];
  readonly description: string;
  readonly project: ProjectRight;
  /** The plugin's manifest leaves out an option that only the CLI reads. */
  readonly isCliOnly?: true;
}

export const toggle = (value: boolean, project: ProjectRight, description: string): Setting<boolean> => ({
  type: "boolean",
  isValid: (given) => typeof given === "boolean",
  default: value,
  accepts: "true or false",
  description,
  project,
});

export const text = (value: string, project: ProjectRight, description: string): Setting<string> => ({
  type: "string",
  isValid: (given) => typeof given === "string",
  default: value,
  accepts: "text",
  description,
  project,
});

export const list = (project: ProjectRight, description: string): Setting<ReadonlyArray<string>> => ({
  type: "list",
  isValid: (given) => Array.isArray(given) && given.every((item) => typeof item === "string"),
  default: [],
  accepts: "a list of texts",
  description,
  project,
});

export const lines = (project: ProjectRight, description: string) => ({
  ...list(project, description),
  separator: /\r?\n/,
});

export const names = (project: ProjectRight, description: string) => ({
  ...list(project, description),
  separator: /[\s,]/,
});

export const count = (
  value: number,
  [min, max]: readonly [number, number],
  project: ProjectRight,
  description: string,
): Setting<number> => ({
  type: "number",
  isValid: (given) => Number.isInteger(given) && Number(given) >= min && Number(given) <= max,
  default: value,
  accepts: `a whole number from ${min} to ${max}`,
  range: [min, max],
  description,
  project,
});

/** One of `choices`; the first is the default. */
export const choice = <const A extends string>(
  choices: readonly [A, ...A[]],
  project: ProjectRight,
  description: string,
): Setting<A> => ({
  type: "string",
  isValid: (given) => choices.includes(given as A),
  default: choices[0],
  accepts: choices.join(", "),
  choices,
  description,
  project,
});

export const cliOnly = <A>(setting: Setting<A>): Setting<A> => ({ ...setting, isCliOnly: true });
