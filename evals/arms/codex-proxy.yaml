description: Codex behind the proxy, which compresses and prunes its requests.
agent: codex
model: gpt-6.1-sol
proxy: true
flags: [--sandbox, workspace-write]
