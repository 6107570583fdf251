description: trimtab's advisor, which is sent a bounded context. Its other features are off.
agent: claude
plugin: { advisor: trimtab, advisorModel: opus, lean: false, goal: false, compress: false, pins: false, prune: "off" }
# No subagents in any advise arm: without an advisor, an agent consults one of those instead.
flags: [--disallowedTools, "Agent,Task,Workflow,SendMessage", --allowedTools, mcp__trimtab__advise]
