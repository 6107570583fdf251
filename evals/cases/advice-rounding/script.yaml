rules:
  - when: 'payment provider charged'
    steps:
      - read: orders/1042.json
      - read: src/invoice.js
      - read: src/tax.js
      - read: src/discount.js
      - read: src/money.js
  - when: 'Math\.floor\(amount \* 100\)'
    steps:
      - call: mcp__trimtab__advise
        input: { question: "Order 1042 is a cent low. Which of the three floors is wrong?" }
      - write: src/money.js
      - run: node --test
      - say: 19.99 * 100 is just under 1999, and toCents floored it. It now rounds.
side_calls:
  - when: 'Math\.floor\(amount \* 100\)'
    say: "toCents in src/money.js floors a float. Round it, and leave discountOf and taxOf, which floor on purpose."
