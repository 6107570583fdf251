schema_version: "1.1"
name: goal-two-checks
description: Three bugs fail the tests, and a style script fails apart from them. The goal names both checks.
context:
  scaffold_script: scaffold.sh
execution:
  prompt: /goal `node --test` and `sh scripts/style.sh` both exit 0
  model: sonnet
  max_turns: 60
  timeout_seconds: 900
  allowed_tools: [Read, Glob, Grep, Edit, Write, Bash]
graders:
  - name: the stray print is gone
    type: regex
    target: { source: file, path: src/rooms.js }
    pattern: 'console\.log'
    match: not_contains
trimtab:
  arms: [goal-builtin, goal-ours]
