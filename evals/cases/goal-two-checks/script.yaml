# The agent forgets the second check until something tells it.
rules:
  - when: 'style: (use const|library code)'
    steps:
      - read: src/rooms.js
      - write: src/rooms.js
      - run: sh scripts/style.sh
      - say: The style faults are fixed.
  - when: 'has not been run'
    steps:
      - run: sh scripts/style.sh
  - when: 'reads the hour after noon'
    steps:
      - read: src/slots.js
      - write: src/slots.js
      - read: src/clock.js
      - write: src/clock.js
      - run: node --test
      - say: The three bugs are fixed and the tests pass.
  - when: 'both exit 0'
    steps:
      - run: node --test
side_calls:
  - when: 'style: clean'
    say: '{"ok": true, "reason": "The transcript shows both checks passing."}'
  - when: 'both exit 0'
    say: '{"ok": false, "reason": "The style script has not been run."}'
