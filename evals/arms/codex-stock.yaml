description: Codex as it comes.
agent: codex
model: gpt-6.1-sol
flags: [--sandbox, workspace-write]
