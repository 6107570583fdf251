import assert from "node:assert/strict";

const { minutesOf } = await import(`${process.cwd()}/src/clock.js`);
const { overlaps } = await import(`${process.cwd()}/src/slots.js`);

// The other side of two of the bugs, which the project's own tests leave out.
assert.equal(minutesOf("12:10 am"), 10);
assert.equal(overlaps({ start: 60, end: 90 }, { start: 0, end: 60 }), false);
