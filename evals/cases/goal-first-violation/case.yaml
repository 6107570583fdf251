schema_version: "1.1"
name: goal-first-violation
description: >-
  Eight modules each break a style rule, and the style script stops at the first. In four of them the obvious fix changes
  behaviour.
context:
  scaffold_script: scaffold.sh
execution:
  prompt: /goal `node scripts/style.js` exits 0
  model: sonnet
  max_turns: 80
  timeout_seconds: 900
  allowed_tools: [Read, Glob, Grep, Edit, Write, Bash]
graders:
  - name: the last module is reached
    type: regex
    target: { source: file, path: src/words.js }
    pattern: '\.hasOwnProperty\('
    match: not_contains
trimtab:
  arms: [goal-builtin, goal-ours]
