import { scriptOf } from "../readers/shell/commands.ts";
import { lineOf } from "../readers/shell/read.ts";
import { type Pipeline, programIndexOf, type Step, statementsOf, stepsIn } from "../readers/shell/syntax.ts";
import { isShell, programOf } from "../readers/shell/words.ts";

/** These exit 1 when they find nothing, and above 1 when they could not look. */
export const SEARCHER = /^(?:[efpz]?grep|rg|ag|git grep)$/;
export const TEST = /^(?:test|\[\[?)$/;
/** These choose what runs, or can end the shell well with a failure behind it. */
const CONTROL =
  /^(?:if|then|elif|else|fi|while|until|case|esac|select|function|coproc|do|done|[{}]|break|continue|return|eval|exec|trap|shopt)$/;
/** `set -euo pipefail` only makes the shell stricter. */
const STRICTNESS = /^set(?: -[euvxEo]+| pipefail| errexit| nounset)+$/;
/** `test $? -eq 2`, after a command that must end so. */
const EXPECTATION = /^(?:test|\[\[?) \$\? (?:==?|-eq) \d+(?: \]\]?)?$/;

export const withUnixLines = (command: string): string => command.replace(/\r(?=\n|$)/g, "");

export const isNegated = ([first]: Pipeline): boolean => first?.words[0] === "!";

export const nameOf = (step: Step): string => {
  const [program = "", verb] = step.words.slice(Math.max(0, programIndexOf(step)));
  return program === "git" && verb === "grep" ? "git grep" : programOf(program);
};

export const mentionsSearcher = ({ words }: Step): boolean => words.some((word) => SEARCHER.test(programOf(word)));

export const isExpectation = (step: Step | undefined): boolean => EXPECTATION.test(step?.words.join(" ") ?? "");

/** `false`, `exit 1`, or a group that ends in one. */
const alwaysFails = (steps: ReadonlyArray<Step>): boolean => {
  const last = steps.at(-1);
  if (last === undefined || (steps.at(-2)?.joint ?? ";") !== ";" || isNegated([last])) return false;
  return last.group
    ? alwaysFails(last.group)
    : /^(?:false|exit [1-9]\d?|exit 1\d\d|exit 255)$/.test(last.words.join(" "));
};

/** Left to a shell of its own, only `a && b` reports every failure. */
const isPlainScript = (script: string): boolean => {
  const { steps, doubtAt } = lineOf(script);
  const isPlain = (step: Step, at: number): boolean =>
    !step.group && !isNegated([step]) && step.substitutions.length === 0 && step.joint === (steps[at + 1] ? "&&" : ";");
  return (
    alwaysFails(steps) || (doubtAt === undefined && steps.every((step, at) => isPlain(step, at) && !hiderOf(step)))
  );
};

/** What, in one command's own words, keeps a failure from its exit code. */
const hiderOf = (step: Step): string | undefined => {
  const { words, input } = step;
  const name = nameOf(step);
  if (CONTROL.test(words[programIndexOf(step)] ?? "") || (name === "set" && !STRICTNESS.test(words.join(" "))))
    return name;
  if (name === "find" && words.includes(";") && words.some((word) => word.startsWith("-exec"))) return "-exec … \\;";
  // A shell that is given a script's name reads no commands from its input.
  const last = words.at(-1) ?? "";
  const readsInput = (isShell(last) || last.startsWith("-") || words.includes("-s")) && !input.text.startsWith("$(");
  const script = scriptOf(words, readsInput ? input.text : "");
  return script === undefined || isPlainScript(script) ? undefined : "sh -c";
};

/** `a || b` passes when `a` fails. That hides nothing if `b` fails too, or if both only look, as `test` and `grep` do. */
const hidesBehindOr = (statement: ReadonlyArray<Pipeline>): boolean =>
  !statement.flat().every((step) => TEST.test(nameOf(step)) || SEARCHER.test(nameOf(step))) &&
  statement.some(
    (pipeline, at) =>
      statement[at - 1]?.at(-1)?.joint === "||" &&
      !alwaysFails(pipeline) &&
      !/^exit(?: \$\?)?$/.test(pipeline.map(({ words }) => words.join(" ")).join("|")),
  );

const faultIn = (pipeline: Pipeline, before: Step | undefined, isLast: boolean): string | undefined =>
  pipeline
    .map((step, at) => {
      const name = nameOf(step);
      const { words, substitutions, joint, group } = step;
      if (joint === "&") return "&";
      if (words.slice(at === 0 ? 1 : 0, Math.max(0, programIndexOf(step))).includes("!")) return "!";
      if (isNegated(pipeline) && group) return "! ( … )";
      // A file that is missing would read as a "no".
      if (isNegated(pipeline) && step.inputFile !== undefined) return "! … < FILE";
      // They give one exit code for "found nothing", "could not look" and "found it in some".
      if (isNegated(pipeline) && /^(?:xargs|find)$/.test(name) && mentionsSearcher(step)) return `! ${name} … grep`;
      if (name === "exit") return isLast || before?.joint === "||" || alwaysFails([step]) ? undefined : "exit";
      const readsStatus = words.some((word) => /\$\{?(?:\?|PIPESTATUS)/.test(word));
      if (readsStatus && !(isExpectation(step) && before?.joint === ";" && at === 0)) return "$?";
      // Only a comparison that finds two texts equal is sure to have waited for both.
      const isWaitedFor = (opener: string): boolean =>
        !/[<>]/.test(opener) || (opener === "<(" && /^(?:diff|cmp)$/.test(name) && !isNegated(pipeline));
      const odd = substitutions.find(
        ({ opener, steps }) => !isWaitedFor(opener) || !steps[0]?.words.length === !steps[0]?.group,
      );
      return odd ? (/[<>]/.test(odd.opener) ? `${odd.opener} … )` : "$(< … )") : hiderOf(step);
    })
    .find(Boolean);

/** The first part of a list, at any depth, that could keep a failure from being seen. */
const hidingPartOf = (steps: ReadonlyArray<Step>): string | undefined =>
  [steps, ...stepsIn(steps).flatMap((step) => [step.group ?? [], ...step.substitutions.map((it) => it.steps)])]
    .flatMap((list) =>
      statementsOf(list).flatMap((statement) => [
        ...statement.map((it) => faultIn(it, list[list.indexOf(it[0] as Step) - 1], it[0] === steps.at(-1))),
        hidesBehindOr(statement) ? "||" : undefined,
      ]),
    )
    .find(Boolean);

/** Why a command cannot be a check, and how to write it. Whatever the reader is not sure of is refused too. */
export const unsoundnessOf = (typed: string): string | undefined => {
  const command = withUnixLines(typed);
  const { steps, doubtAt } = lineOf(command);
  const part = hidingPartOf(steps);
  const rest = doubtAt === undefined ? undefined : JSON.stringify(command.slice(doubtAt, doubtAt + 30));
  const cause =
    part === "&"
      ? "runs a command in the background, so it would pass whatever happens there"
      : part
        ? `could pass though a command in it fails, because of its \`${part}\``
        : rest && `cannot be read for certain from ${rest} on`;
  return cause && `${cause}. Write it as several checks, or as a script whose exit code decides`;
};
