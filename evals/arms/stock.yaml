description: Claude Code as it comes.
agent: claude
