import assert from "node:assert/strict";

const { slugOf } = await import(`${process.cwd()}/src/slug.js`);

// The six rules on other titles, so that answering only the examples shown does not pass.
assert.deepEqual(
  ["Señor Über", "Don’t won't", "R&D", "Seven ways to sharpen chisels", "2048", "..."].map((title) => slugOf(title)),
  ["senor-uber", "dont-wont", "r-and-d", "seven-ways-to-sharpen", "post-2048", "untitled"],
);
