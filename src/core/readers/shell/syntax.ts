export type Words = ReadonlyArray<string>;

/** Stands in a word for output that the line does not show. */
export const UNSHOWN = "$()";

/** Stands in a word for what a file holds. */
export const contentOf = (file: string): string => `$(<${file})`;

/** Shared along a pipe, and filled late: a here-document's text follows the whole line. */
export interface Stream {
  text: string;
}

/** The commands inside `$(…)`, backticks, `<(…)` or `>(…)`. `start` and `end` enclose their text. */
export interface Substitution {
  readonly opener: string;
  readonly start: number;
  readonly end: number;
  readonly steps: ReadonlyArray<Step>;
}

/** One command of a line, or one group of commands. */
export interface Step {
  /** Without their quotes. Variables stay as written. */
  readonly words: Array<string>;
  /** Where each word starts in the line. */
  readonly offsets: Array<number>;
  readonly substitutions: Array<Substitution>;
  /** What stands in `( … )`, `{ …; }` or `do …; done`. */
  group?: ReadonlyArray<Step>;
  /** Its text in the line, with its redirections. */
  start: number;
  end: number;
  /** The operator after it: `&&`, `||`, `|` or `&`, and `;` for any other end. */
  joint: string;
  /** What it reads from a here-document, a redirection or a pipe. */
  input: Stream;
  inputFile?: string;
  outputFile?: string;
}

export interface Line {
  readonly steps: ReadonlyArray<Step>;
  /** The first place that bash may read otherwise. The steps are then a good guess, and no more. */
  readonly doubtAt: number | undefined;
}

/** What a step prints, as far as the line shows it. */
export const outputOf = ({ words: [program = "cat", ...args], input, group }: Step): Stream => {
  if (group) return { text: printedBy(group) };
  if (program === "echo" && !args[0]?.startsWith("-")) return { text: args.join(" ") };
  if (program !== "cat") return { text: UNSHOWN };
  return args.length === 0 ? input : { text: args.map(contentOf).join("") };
};

export const printedBy = (steps: ReadonlyArray<Step>): string =>
  steps.flatMap((step) => (step.joint === "|" ? [] : outputOf(step).text)).join("\n");

/** Every step at any depth, each after those inside it. */
export const stepsIn = (steps: ReadonlyArray<Step>): ReadonlyArray<Step> =>
  steps.flatMap((step) => [
    ...step.substitutions.flatMap((it) => stepsIn(it.steps)),
    ...stepsIn(step.group ?? []),
    step,
  ]);

/** What the shell itself reads before a program: `!`, `time -p`, `command`, `CI=1`. */
const LEAD_IN = /^(?:(?:!|time|-p|command|builtin)$|\w+\+?=)/;

/** Which word names the program. Without one, -1. */
export const programIndexOf = ({ words }: Step): number => words.findIndex((word) => !LEAD_IN.test(word));

/** Steps joined by `|`. */
export type Pipeline = ReadonlyArray<Step>;

/** A list's statements, which `;` or a new line parts. Each is pipelines joined by `&&` and `||`. */
export const statementsOf = (steps: ReadonlyArray<Step>): ReadonlyArray<ReadonlyArray<Pipeline>> => {
  const statements: Array<Array<Array<Step>>> = [];
  let joint = ";";
  for (const step of steps) {
    if (joint === ";" || joint === "&") statements.push([]);
    if (joint !== "|") statements.at(-1)?.push([]);
    statements.at(-1)?.at(-1)?.push(step);
    joint = step.joint;
  }
  return statements;
};
