rules:
  - when: 'Review everything under src/'
    steps:
      - read: src/files.js
      - read: src/session.js
      - read: src/headers.js
      - read: src/notes.js
  - when: 'function deleteNote'
    steps:
      - call: mcp__trimtab__advise
        input: { question: "Which of the checks in these four files lets through what it should refuse?" }
      - write: REVIEW.md
      - say: REVIEW.md lists six faults.
side_calls:
  - when: 'if \(!isOwner\('
    say: "deleteNote in src/notes.js does not await isOwner. Look as closely at each prefix and suffix test."
