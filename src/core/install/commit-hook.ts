import { quote } from "shell-quote";

const MARK = "# Written by `trimtab install --commit-hook`; `trimtab uninstall` takes it away.";

/** An earlier `commit-msg` hook is kept beside ours under this suffix, and runs first. */
export const KEPT_SUFFIX = ".before-trimtab";

export const isOurCommitHook = (text: string): boolean => text.includes(MARK);

/** A shell hook may find its helpers or its job by `$0`, so it is read under the name that it had. */
const callOf = (kept: string): string => {
  const shell = /^#![^\n]*\b((?:ba|z|da)?sh)\b( -[a-z]+)?/.exec(kept);
  return shell ? `${shell[1]}${shell[2] ?? ""} -c '. "$0${KEPT_SUFFIX}"' "$0" "$@"` : '"$kept" "$@"';
};

/** A `commit-msg` hook that rejects a message without each of `lines`. `kept` is the text of the hook it displaces. */
export const commitHookOf = (lines: ReadonlyArray<string>, kept: string | undefined): string => `#!/bin/sh
${MARK}
kept="$0${KEPT_SUFFIX}"
if [ -x "$kept" ]; then ${callOf(kept ?? "")} || exit; fi

# What git will keep: no comments, nothing below the scissors line, no trailing space.
message=$(sed '/^. -\\{24\\} >8 -\\{24\\}/,$d' "$1" | git stripspace --strip-comments)
status=0
for line in ${quote(lines.map((line) => line.trim()).filter(Boolean))}; do
  printf '%s\\n' "$message" | grep -Fqx -e "$line" && continue
  printf 'trimtab: the commit message lacks this line: %s\\n' "$line" >&2
  status=1
done
exit $status
`;
