description: Claude Code's own advisor, which is sent the whole transcript.
agent: claude
# No subagents in any advise arm: without an advisor, an agent consults one of those instead.
flags: [--disallowedTools, "Agent,Task,Workflow,SendMessage", --advisor, opus]
env: { CLAUDE_CODE_ENABLE_EXPERIMENTAL_ADVISOR_TOOL: "1" }
