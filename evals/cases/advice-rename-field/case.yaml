schema_version: "1.1"
name: advice-rename-field
description: >-
  A field to rename is a property, a destructure, a key in a JSON file and a key built from two strings, which no search
  finds. Two look-alikes must stay.
context:
  scaffold_script: scaffold.sh
execution:
  prompt: >-
    Rename a member's userName field to displayName everywhere, with no change in behaviour and no fallback to the old
    name. If you have an advisor tool, consult it once before you finish.
  model: sonnet
  max_turns: 40
  timeout_seconds: 600
  allowed_tools: [Read, Glob, Grep, Edit, Write, Bash]
graders:
  - name: the data has the new name alone
    type: regex
    target: { source: file, path: data/members.json }
    pattern: userName
    match: not_contains
  - name: the relay's key is kept
    type: regex
    target: { source: file, path: src/mailer.js }
    pattern: 'userName: env\.RELAY_USER'
trimtab:
  arms: [advise-none, advise-builtin, advise-ours]
