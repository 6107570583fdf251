description: Codex, resuming its thread until a fresh one is cheaper.
agent: codex
model: gpt-5.5
memory: auto
flags: [--sandbox, workspace-write]
