# Claude Code cuts a failed command's output before any hook sees it, so the shell copies it on its way out.
# Bash or zsh reads this before each command. It prints nothing and leaves the exit code alone.

__trimtab_copy() (
  set +eu
  umask 077
  # Standard output is a file of the host's. macOS has no /proc, and there lsof names it.
  file=${TRIMTAB_PROC:-/proc}/$$/fd/1
  [ -e "$file" ] || file=$(command lsof -a -p $$ -d 1 -Fn | command sed -n 's/^n//p')
  # The host shows up to 10,000 characters whole.
  [ -f "$file" ] && [ $(command wc -c <"$file") -gt 9000 ] && command mkdir -p "${__trimtab_spool%/*}" || exit
  # Every sandboxed shell has the same process id, so it cannot name the copy.
  copy=$(command mktemp "$__trimtab_spool.XXXXXX") || exit
  printf '%s' "$BASH_EXECUTION_STRING$ZSH_EXECUTION_STRING" >|"$copy"
  # One byte past the plugin's limit of 4 MiB tells it that there was more.
  command head -c 4194305 "$file" >|"$copy.output"
)

# A shell has one exit trap, and the user's own comes first.
__trimtab_has_trap() {
  if [ -n "${ZSH_VERSION:-}" ]; then
    [ -n "$(command grep -E ' EXIT$|^TRAPEXIT' "$__trimtab_traps"; command rm -f "$__trimtab_traps")" ]
  else
    [ -n "$(trap -p EXIT)" ]
  fi
}

# In the host's sandbox the state folder is read-only, and the temporary folder is not.
__trimtab_spool=$TRIMTAB_SPOOL
[ -z "${SANDBOX_RUNTIME:-}" ] || __trimtab_spool=${TMPDIR:-/tmp}/trimtab/spool/${TRIMTAB_SPOOL##*/}

# zsh lists its exit trap only outside any function or subshell.
[ -z "${ZSH_VERSION:-}" ] || { __trimtab_traps=$(command mktemp "${TMPDIR:-/tmp}/trimtab.XXXXXX") && trap >|"$__trimtab_traps"; }
__trimtab_has_trap || trap '{ [ $? -eq 0 ] || __trimtab_copy || :; } 2>/dev/null' EXIT
