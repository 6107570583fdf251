description: Codex behind the proxy, pruning from 60,000 tokens.
agent: codex
model: gpt-6.1-sol
proxy: { prune: max }
flags: [--sandbox, workspace-write]
