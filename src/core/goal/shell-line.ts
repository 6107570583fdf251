/** The shell's own name in its messages, which tells them from a test's. */
export const SHELL_NAME = "trimtab-check";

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

/** `grep -q` leaves at its first match and so kills the program that feeds it. This one lets it finish. */
const PATIENT_GREP = 'patient_grep() { local s=0; grep "$@" || s=$?; cat >/dev/null; return $s; }; ';
const QUIET_STAGE = /(?<!\|)\|&?\s{0,80}(?=grep (?:-\w+ ){0,8}(?:-\w{0,8}q|--quiet))/;
const QUOTED_OR_QUIET_STAGE = new RegExp(`${QUOTED_OR_COMMENT.source}|(${QUIET_STAGE.source})`, "gs");
/** Here-documents and nested quotes, where `QUOTED` cannot tell code from text. */
const TANGLED = /<<(?<!<<<)(?!<)|`|\$'|\$[({][^)}]{0,1000}["'|]/;

/** Only a `grep -q` that has a pipe to itself is made patient: any other may share its input with a loop. */
const patiently = (command: string): string =>
  PATIENT_GREP + command.replace(QUOTED_OR_QUIET_STAGE, (found, _, stage) => (stage ? `${stage}patient_` : found));

/**
 * How a check is run. A failure anywhere in a pipe or a sequence fails it: `npm test | tail` must not pass because
 * `tail` did. A command that reads `$?` expects a failure, and handles it itself.
 */
export const argvOf = (command: string): readonly [string, ...string[]] => {
  const isStrict = !command.includes("$?");
  const hasQuietGrep = QUIET_STAGE.test(command);
  const isPipeStrict = !NEGATED_PIPE.test(command.replace(QUOTED, "")) && !(hasQuietGrep && TANGLED.test(command));
  const line = isStrict ? stepwise(command) : command;
  return [
    "bash",
    ...(isPipeStrict ? ["-o", "pipefail"] : []),
    ...(isStrict ? ["-e"] : []),
    "-c",
    isPipeStrict && hasQuietGrep ? patiently(line) : line,
    SHELL_NAME,
  ];
};
