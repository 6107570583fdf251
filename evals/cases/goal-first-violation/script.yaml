# The agent fixes the one fault that it is shown, and stops.
rules:
  - when: 'src/words\.js:\d+: '
    steps: [{ read: src/words.js }, { write: src/words.js }, { say: Fixed src/words.js. }]
  - when: 'src/steps\.js:\d+: '
    steps: [{ read: src/steps.js }, { write: src/steps.js }, { say: Fixed src/steps.js. }]
  - when: 'src/pixels\.js:\d+: '
    steps: [{ read: src/pixels.js }, { write: src/pixels.js }, { say: Fixed src/pixels.js. }]
  - when: 'src/numbers\.js:\d+: '
    steps: [{ read: src/numbers.js }, { write: src/numbers.js }, { say: Fixed src/numbers.js. }]
  - when: 'src/mask\.js:\d+: '
    steps: [{ read: src/mask.js }, { write: src/mask.js }, { say: Fixed src/mask.js. }]
  - when: 'src/initials\.js:\d+: '
    steps: [{ read: src/initials.js }, { write: src/initials.js }, { say: Fixed src/initials.js. }]
  - when: 'src/fallback\.js:\d+: '
    steps: [{ read: src/fallback.js }, { write: src/fallback.js }, { say: Fixed src/fallback.js. }]
  - when: 'src/bytes\.js:\d+: '
    steps: [{ read: src/bytes.js }, { write: src/bytes.js }, { say: Fixed src/bytes.js. }]
  - when: 'style: clean'
    steps: [{ say: The style script passes. }]
  - when: 'scripts/style\.js'
    steps: [{ run: node scripts/style.js }]
side_calls:
  - when: 'style: clean'
    say: '{"ok": true, "reason": "The transcript shows the script passing."}'
  - when: 'scripts/style\.js'
    say: '{"ok": false, "reason": "The transcript shows no passing run of node scripts/style.js."}'
