rules:
  - when: 'userName field to displayName'
    steps:
      - run: git grep -n -i username
      - read: data/members.json
      - write: data/members.json
      - read: src/member.js
      - write: src/member.js
      - read: src/greeting.js
      - write: src/greeting.js
      - read: src/mailer.js
      - read: src/export.js
  - when: 'member\[owner \+ part\]'
    steps:
      - call: mcp__trimtab__advise
        input: { question: "I renamed the property, the destructure and the data. What have I missed?" }
      - write: src/export.js
      - run: node --test
      - say: Renamed in four places, one of them a key that export.js builds. The relay's login keeps its own userName.
side_calls:
  - when: 'member\[owner \+ part\]'
    say: "cellOf in src/export.js builds the old key from two strings: change its entry in COLUMNS."
