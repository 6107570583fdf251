import { quote } from "../readers/shell/quote.ts";

const MARK = "# Written by `trimtab install --commit-hook`; `trimtab uninstall` takes it away.";

/** An earlier `commit-msg` hook is kept beside ours under this suffix, and runs first. */
export const KEPT_SUFFIX = ".before-trimtab";

export const isOurCommitHook = (text: string): boolean => text.includes(MARK);

/**
 * A `commit-msg` hook that rejects a message without each of `lines`. A hook may find its job by its name, and its
 * helpers by its folder or through its link. So the displaced one runs in a copy of the folder, made beside it.
 */
export const commitHookOf = (lines: ReadonlyArray<string>): string => `#!/bin/sh
${MARK}
if [ -x "$0${KEPT_SUFFIX}" ]; then
  hooks=$(CDPATH= cd "$(dirname "$0")" && pwd -P) && copy=$(mktemp -d "$hooks.XXXXXX") || exit
  trap 'rm -rf "$copy"' EXIT
  trap 'exit 130' HUP INT TERM
  cp -PRp "$hooks/." "$copy" && mv -f "$copy/commit-msg${KEPT_SUFFIX}" "$copy/commit-msg" || exit
  "$copy/commit-msg" "$@" || exit
fi

# What git will keep: nothing below the scissors line, no trailing space, and no comments where it strips those.
# By default it does only after an editor, and it sets GIT_EDITOR to a colon when there is none.
typed=$(sed '/^. -\\{24\\} >8 -\\{24\\}/,$d' "$1" | git stripspace)
case $(git config commit.cleanup || echo default)/$GIT_EDITOR in
  default/: | whitespace/* | verbatim/* | scissors/*) message=$typed ;;
  *) message=$(printf '%s\\n' "$typed" | git stripspace --strip-comments) ;;
esac
# Git words a merge itself, and the other three are folded into a commit that was checked.
git rev-parse -q --verify MERGE_HEAD >/dev/null && exit 0
case $message in 'fixup! '* | 'squash! '* | 'amend! '*) exit 0 ;; esac
status=0
for line in ${quote(lines.map((line) => line.trim()).filter(Boolean))}; do
  printf '%s\\n' "$message" | grep -Fqx -e "$line" && continue
  printf 'trimtab: the commit message lacks this line: %s\\n' "$line" >&2
  printf '%s\\n' "$typed" | grep -Fqx -e "$line" &&
    echo 'trimtab: git drops it as a comment. To keep it: git config commit.cleanup scissors' >&2
  status=1
done
exit $status
`;
