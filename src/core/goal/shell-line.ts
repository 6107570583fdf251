import { lineOf } from "../readers/shell/read.ts";
import { type Pipeline, type Step, statementsOf } from "../readers/shell/syntax.ts";
import { isExpectation, isNegated, mentionsSearcher, nameOf, SEARCHER, TEST, withUnixLines } from "./check-shape.ts";

/** The shell's own name in its messages, which tells them from a test's. */
export const SHELL_NAME = "trimtab-check";

/** A line on stderr that fails the check, whatever its exit code. */
export const INNER_FAILURE = `${SHELL_NAME}: a command inside the check exited with code `;

/**
 * `COMMAND || _at_most N` fails the whole check when the exit code is above N. An exit code gets no further than the
 * nearest `$(…)` or `!`, so it says so on a copy of stderr, which the check's own redirections do not reach. The signal
 * stops the rest from running, but bash 3.2 can miss it. Nothing rests on `set -e`, whose rules differ by version.
 */
const PRELUDE =
  "exec 19>&2; trap 'exit 1' USR2; " +
  `_at_most() { set -- $? $1; [ $1 -le $2 ] || { echo "${INNER_FAILURE}$1" >&19; kill -USR2 $$; }; }; `;

/** Above this a program was not found, could not start or was ended by a signal. */
const MAX_OWN_CODE = 125;
/** As for a searcher, 1 is their "no", and more is trouble. */
const COMPARER = /^(?:test|\[\[?|diff|cmp|jq)$/;

/** Text to put in at an offset of the line. At one offset, they go in in the order in which they are given. */
type Insertion = readonly [at: number, text: string];

/** `mayFindNothing`: the pipeline's answer is its output, or its last exit code reversed. */
const stageGuardsOf = (pipeline: Pipeline, step: Step, mayFindNothing: boolean): ReadonlyArray<Insertion> => {
  const name = nameOf(step);
  const isSearcher = SEARCHER.test(name);
  const guards: Array<string> = [];
  // It may leave early, which would end the program that feeds it before that has given its own verdict.
  if (step !== pipeline[0] && (isSearcher || name === "head")) guards.push(" && cat >/dev/null");
  if (isNegated(pipeline) && step === pipeline.at(-1)) {
    guards.push(` || ! _at_most ${mentionsSearcher(step) || COMPARER.test(name) ? 1 : MAX_OWN_CODE}`);
  } else if (mayFindNothing) guards.push(` || _at_most ${isSearcher && step.inputFile === undefined ? 1 : 0}`);
  const inner = [
    ...step.substitutions.flatMap(
      ({ start, end, steps }): ReadonlyArray<Insertion> => [
        [start, " ( "],
        ...guardsOf(steps, TEST.test(name)),
        [end, " ) || _at_most 0"],
      ],
    ),
    ...guardsOf(step.group ?? [], false),
  ];
  if (guards.length === 0) return inner;
  return [[step.start + (step.words[0] === "!" ? 1 : 0), " { "], ...inner, [step.end, `${guards.join("")}; }`]];
};

/** `isTested`: the list's output goes to `test`, as in `test -z "$(grep -r TODO src)"`. */
const guardsOf = (steps: ReadonlyArray<Step>, isTested: boolean): ReadonlyArray<Insertion> =>
  statementsOf(steps).flatMap((statement, at, statements) => {
    const guards = statement.flatMap((pipeline) => {
      const mayFindNothing = isNegated(pipeline) || (isTested && pipeline.at(-1) === steps.at(-1));
      return pipeline.flatMap((step) => stageGuardsOf(pipeline, step, mayFindNothing));
    });
    const last = statement.at(-1)?.at(-1) as Step;
    const isOpen = (last.words[0] === "for" && !last.group) || isExpectation(statements[at + 1]?.[0]?.[0]);
    return isOpen ? guards : [...guards, [last.end, " || exit"] as const];
  });

/**
 * How a check is run, once `unsoundnessOf` has found nothing in it. Its text stays whole, and gains guards at the places
 * that the reader gives, so that any command's failure fails it: `npm test | tail` must not pass because `tail` did.
 */
export const argvOf = (typed: string): readonly [string, ...string[]] => {
  const command = withUnixLines(typed);
  const insertions = [...guardsOf(lineOf(command).steps, false)].sort(([a], [b]) => a - b);
  const guarded = insertions.reduceRight((line, [at, text]) => line.slice(0, at) + text + line.slice(at), command);
  // In braces, a bad expansion ends all of it, where bash would go on with the next line.
  return ["bash", "-o", "pipefail", "-c", `${PRELUDE}{ ${guarded}\n}; exit`, SHELL_NAME];
};
