# Has the Bash tool's shell read spool-output.sh before each command.
# The host pastes this file into every shell's arguments and keeps it across resumes, so it gets one line, once.
exec 2>/dev/null
[ -n "$CLAUDE_ENV_FILE" ] || exit 0
script=$CLAUDE_PLUGIN_ROOT/hooks/spool-output.sh
case $script in *\'*) script=$(printf '%s' "$script" | sed "s/'/'\\\\''/g") ;; esac
script="'$script'"
line="[ -z \"\${TRIMTAB_SPOOL:-}\" ] || . $script 2>/dev/null || :"
{ [ -s "$CLAUDE_ENV_FILE" ] && grep -qF -e "$line" "$CLAUDE_ENV_FILE"; } || printf '%s\n' "$line" >>"$CLAUDE_ENV_FILE"
exit 0
