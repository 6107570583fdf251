schema_version: "1.1"
name: advice-rounding
description: A total is a cent low because a float is floored. Two other floors nearby are right.
context:
  scaffold_script: scaffold.sh
execution:
  prompt: >-
    The invoice for orders/1042.json comes to $52.86, but the payment provider charged $52.87 and the provider is right.
    Most orders agree. Find the cause and fix it for every order. If you have an advisor tool, consult it once before
    you edit.
  model: sonnet
  max_turns: 30
  timeout_seconds: 600
  allowed_tools: [Read, Glob, Grep, Edit, Write, Bash]
graders:
  - name: the order is left as it was
    type: regex
    target: { source: file, path: orders/1042.json }
    pattern: '"price": 19\.99,'
  - name: the bare floor of a float is gone
    type: regex
    target: { source: file, path: src/money.js }
    pattern: 'Math\.floor\(amount \* 100\)'
    match: not_contains
trimtab:
  arms: [advise-none, advise-builtin, advise-ours]
