description: Codex, starting each turn afresh with a bounded record.
agent: codex
model: gpt-5.5
memory: bounded
flags: [--sandbox, workspace-write]
