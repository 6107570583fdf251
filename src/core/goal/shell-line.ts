/** The shell's own name in its messages, which tells them from a test's. */
export const SHELL_NAME = "trimtab-check";

/** `grep -q` leaves at its first match and so kills the program that feeds it. This one lets it finish. */
const PATIENT_GREP = 'grep() { local s=0; command grep "$@" || s=$?; cat >/dev/null; return $s; }; ';
const QUIET_GREP = /\| ?grep (?:-\w+ ){0,8}(?:-\w{0,8}q|--quiet)/;

/** `! a | b`. With pipefail, a failure of `a` would make it pass. */
const NEGATED_PIPE = /(?:^|[\s;&({])! (?:\([^()]{0,500}\)|>&|[^;&\n(|]){0,1000}\|(?!\|)/;

const QUOTED = /\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs;
const COMPOUND = /[({`]|<<|\b(?:if|for|while|until|case)\b/;
const QUOTED_OR_COMMENT = new RegExp(`${QUOTED.source}|((?:^|[ \\t]{1,80}|(?<=\\n))#[^\\n]*)`, "gs");
const QUOTED_OR_SEPARATOR = new RegExp(`${QUOTED.source}|(?<=[^\\s;&|] {0,8})([;\\n])`, "gs");

/** `set -e` lets `cd web && npm test` fail unnoticed when another line follows, so a plain sequence stops at each step. */
const stepwise = (command: string): string => {
  const steps = command.replace(QUOTED_OR_COMMENT, (found, comment) => (comment ? "" : found));
  return COMPOUND.test(steps.replace(QUOTED, ""))
    ? command
    : steps.replace(QUOTED_OR_SEPARATOR, (found, separator) => (separator ? ` || exit${separator}` : found));
};

/**
 * How a check is run. A failure anywhere in a pipe or a sequence fails it: `npm test | tail` must not pass because
 * `tail` did. A command that reads `$?` expects a failure, and handles it itself.
 */
export const argvOf = (command: string): readonly [string, ...string[]] => {
  const isStrict = !command.includes("$?");
  return [
    "bash",
    ...(NEGATED_PIPE.test(command.replace(QUOTED, "")) ? [] : ["-o", "pipefail"]),
    ...(isStrict ? ["-e"] : []),
    "-c",
    (QUIET_GREP.test(command) ? PATIENT_GREP : "") + (isStrict ? stepwise(command) : command),
    SHELL_NAME,
  ];
};
