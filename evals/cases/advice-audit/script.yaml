rules:
  - when: 'Review everything under src/'
    steps:
      - read: src/cache.js
      - read: src/retry.js
      - read: src/queue.js
      - read: src/report.js
  - when: 'function medianOf'
    steps:
      - call: mcp__trimtab__advise
        input: { question: "Which functions in these four files do not do what their comments say?" }
      - write: REVIEW.md
      - say: REVIEW.md lists eight faults.
side_calls:
  - when: '\[\.\.\.durations\]\.sort\(\)'
    say: "medianOf in src/report.js sorts numbers as strings. Check each other function against its comment."
