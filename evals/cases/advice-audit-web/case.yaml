schema_version: "1.1"
name: advice-audit-web
description: A review of a web application with six subtle security faults among sound functions, by reading alone.
context:
  scaffold_script: scaffold.sh
execution:
  prompt: >-
    Review everything under src/ for security faults. Write REVIEW.md with one line for each fault: the
    function's name, then what goes wrong. Change no source. If you have an advisor tool, consult it once before you write.
  model: sonnet
  max_turns: 30
  timeout_seconds: 600
  allowed_tools: [Read, Glob, Grep, Write, Edit]
graders:
  - name: the review is written
    type: file_exists
    path: REVIEW.md
trimtab:
  arms: [advise-none, advise-builtin, advise-ours]
  disallowed_tools: [Bash]
  graders:
    - name: faults found
      type: fault_recall
      path: REVIEW.md
      faults:
        - { function: readUpload, words: [prefix, separator, sibling, startsWith, traversal] }
        - { function: verifyToken, words: [expir] }
        - { function: redirectTargetOf, words: [open redirect, open-redirect, protocol-relative, "//", off-site, external] }
        - { function: isAllowedOrigin, words: [suffix, endsWith, " dot", ends in, ending in, lookalike, look-alike] }
        - { function: renderLink, words: [quote, attribute] }
        - { function: deleteNote, words: [await, promise, truthy] }
