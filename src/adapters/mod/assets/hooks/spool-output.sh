
# trimtab. Claude Code cuts a failed command's output before any hook sees it, so the shell copies it on its way out.
# Bash and zsh read this before each command. It prints nothing, and does nothing unless the plugin named a place.
__trimtab_spool() (
  set +eu
  umask 077
  # Standard output is a file of the host's. macOS has no /proc, and there lsof names it.
  file=${TRIMTAB_PROC:-/proc}/$$/fd/1
  [ -e "$file" ] || file=$(command lsof -a -p $$ -d 1 -Fn | command sed -n 's/^n//p')
  # The host shows 10,000 characters whole. One byte past the plugin's limit of 4 MiB tells it that there was more.
  [ -f "$file" ] && [ $(command wc -c <"$file") -gt 9000 ] && command mkdir -p "${TRIMTAB_SPOOL%/*}" || exit
  printf '%s' "$BASH_EXECUTION_STRING$ZSH_EXECUTION_STRING" >|"$TRIMTAB_SPOOL.$$.script"
  command head -c 4194305 "$file" >|"$TRIMTAB_SPOOL.$$.output"
)
# A shell has one exit trap, and the user's own comes first. zsh lists its traps only outside a subshell.
__trimtab_has_trap() {
  if [ -z "${ZSH_VERSION:-}" ]; then
    [ -n "$(trap -p EXIT)" ]
  else
    [ -n "$(command grep -E ' EXIT$|^TRAPEXIT' "$TRIMTAB_SPOOL.$$.traps"; command rm -f "$TRIMTAB_SPOOL.$$.traps")" ]
  fi
}
if [ -n "${TRIMTAB_SPOOL:-}" ]; then
  {
    [ -z "${ZSH_VERSION:-}" ] || { (umask 077 && command mkdir -p "${TRIMTAB_SPOOL%/*}") && trap >|"$TRIMTAB_SPOOL.$$.traps"; }
    __trimtab_has_trap || trap '{ [ $? -eq 0 ] || __trimtab_spool || :; } 2>/dev/null' EXIT
  } 2>/dev/null
fi
