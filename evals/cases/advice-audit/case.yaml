schema_version: "1.1"
name: advice-audit
description: A review of a job runner with eight subtle faults among sound functions, by reading alone.
context:
  scaffold_script: scaffold.sh
execution:
  prompt: >-
    Review everything under src/ for faults in behaviour. Write REVIEW.md with one line for each fault: the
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
        - { function: storeEntry, words: [millisecond, "1000", "1,000", unit, " ms"] }
        - { function: lookupEntry, words: [recen, refresh, reinsert, re-insert, promot, LRU, FIFO, evict] }
        - { function: policyOf, words: [mutat, shared, overwrit, leak, modifies] }
        - { function: withRetry, words: [await, reject] }
        - { function: isJobName, words: [lastIndex, global, stateful, g flag, /g] }
        - { function: removeCancelled, words: [skip, adjacent, consecutive] }
        - { function: batchesOf, words: [floor, ceil, partial, remainder, leftover, drops] }
        - { function: medianOf, words: [comparator, lexic, string, numeric, alphabet] }
