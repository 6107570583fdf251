description: No advisor.
agent: claude
# No subagents in any advise arm: without an advisor, an agent consults one of those instead.
flags: [--disallowedTools, "Agent,Task,Workflow,SendMessage"]
env: { CLAUDE_CODE_DISABLE_ADVISOR_TOOL: "1" }
