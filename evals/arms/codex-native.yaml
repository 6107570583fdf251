description: Codex, resuming its thread at every turn.
agent: codex
model: gpt-5.5
memory: native
flags: [--sandbox, workspace-write]
