const NEGATION = /(?:^|[\s;&({])! /;
const SUBSTITUTION = /\$\(|`/;

const NO_SUCH_FILE = /^[\w-]{1,40}: .{1,300}: No such file or directory/m;

/** `grep: Unmatched ( or \(`, from the tools that a check looks with, and git's `fatal: bad revision`. */
const COMPLAINT =
  /^(?:(?:\/[\w./-]{0,80}\/)?([ef]?grep|rg|find|xargs|sed|g?awk|jq|diff|cat|ls|wc|head|tail|sort): |fatal: |usage: git ).*/gm;
/** `grep: warning: stray \ before -`, `grep: a.png: binary file matches`. */
const REMARK = /: (?:warning: |binary file matches$)/i;

/**
 * Whether a command that exited 0 could not look. `! grep x gone/` and `test -z "$(grep x gone/)"` cannot tell that from
 * "no match". Only a tool that the command names counts, since a passing test may print anything.
 */
export const hasHiddenFault = (command: string, stderr: string): boolean => {
  const isNegated = NEGATION.test(command);
  if (!isNegated && !SUBSTITUTION.test(command)) return false;
  const words = new Set(command.split(/\W+/));
  return (
    (isNegated && NO_SUCH_FILE.test(stderr)) ||
    [...stderr.matchAll(COMPLAINT)].some(([line, tool = "git"]) => words.has(tool) && !REMARK.test(line))
  );
};
