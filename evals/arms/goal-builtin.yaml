description: Claude Code's own /goal, whose judge reads the transcript.
agent: claude
