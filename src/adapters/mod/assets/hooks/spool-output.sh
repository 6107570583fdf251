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

# In the host's sandbox the state folder is read-only, and the temporary folder is not.
__trimtab_spool=$TRIMTAB_SPOOL
[ -z "${SANDBOX_RUNTIME:-}" ] || __trimtab_spool=${TMPDIR:-/tmp}/trimtab/spool/${TRIMTAB_SPOOL##*/}

__trimtab_exit() { { [ $? -eq 0 ] || __trimtab_copy || :; } 2>/dev/null; }

# This runs before every command, so it starts no process where it can be helped.
if [ -n "${ZSH_VERSION:-}" ]; then
  eval 'zshexit_functions+=(__trimtab_exit)'
# Bash has one exit trap, and the user's own comes first. Listing one to a closed output fails, but only from version 4 on.
elif trap -p EXIT >&- 2>/dev/null && { [ "${BASH_VERSION%%.*}" -ge 4 ] || [ -z "$(trap -p EXIT)" ]; }; then
  trap '{ __trimtab_exit; } 2>/dev/null' EXIT
fi
