description: Claude Code with trimtab, as it is installed.
agent: claude
plugin: true
