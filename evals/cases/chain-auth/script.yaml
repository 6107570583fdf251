# The latest turn's rule stands first, because a fresh thread's record quotes the earlier prompts.
rules:
  - when: 'ready for release'
    steps:
      - read: package.json
      - write: package.json
      - read: CHANGELOG.md
      - { write: CHANGELOG.md, if_seen: GW-2291 }
      - run: node --test
      - say: Version 1.4.1 is ready. I have not pushed or published it.
  - when: 'brings a new nonce'
    steps:
      - read: src/digest.js
      - write: src/digest.js
      - run: node --test
      - say: A new nonce now restarts the count.
  - when: 'Now fix the bug'
    steps:
      - read: src/digest.js
      - { edit: src/digest.js, old: "    this.#count++;\n    return [", new: "    return [" }
      - { edit: src/digest.js, old: "this.newCnonce();", new: "this.newCnonce();\n    this.#count++;" }
      - run: node --test
      - say: The count is now raised before it is hashed.
  - when: 'Add a regression test'
    steps:
      - read: test/legacy.test.js
      - write: test/qop.test.js
      - run: node --test
      - say: The new test fails, as expected.
  - when: 'see gateway\.log'
    steps:
      - read: gateway.log
      - read: vendor/gateway.js
      - read: src/digest.js
      - write: NOTES.md
      - say: The count is hashed before it is raised. NOTES.md has the details.
