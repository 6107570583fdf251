# An old Claude Code refuses to load the plugin's module, and says nothing. It still runs this.
# The host names itself in AI_AGENT, as claude-code_2-1-358_harness.
case ${AI_AGENT:-} in
  claude-code_*) version=${AI_AGENT#claude-code_} ;;
  *) version=$(claude --version 2>/dev/null) ;;
esac
IFS='-._ ' read -r major minor patch rest <<END
$version
END
for part in "$major" "$minor" "$patch"; do
  case $part in '' | *[!0-9]*) exit 0 ;; esac
done
[ $((major * 100000000 + minor * 100000 + patch)) -lt $((2 * 100000000 + 1 * 100000 + 340)) ] || exit 0
printf '{"systemMessage":"trimtab does not work in Claude Code %s: upgrade to 2.1.340 or later (claude update)."}\n' "$major.$minor.$patch"
