import assert from "node:assert/strict";

const load = (name) => import(`${process.cwd()}/src/${name}.js`);

// In four of the modules, swapping the word that the style script names changes what they return.
assert.equal((await load("bytes")).sizeOf(3 * 1024 ** 2), "3 MB");
const { orElse } = await load("fallback");
assert.deepEqual([orElse(undefined, 1), orElse(null, 1), orElse(0, 1)], [1, 1, 0]);
assert.equal((await load("initials")).initialsOf("plain text kit"), "PTK");
assert.equal((await load("mask")).masked("1234567890"), "******7890");
assert.deepEqual(["1.5", "abc", " "].map((await load("numbers")).isNumeric), [true, false, false]);
assert.equal((await load("pixels")).pixelsOf("12px"), 12);
assert.deepEqual((await load("steps")).labelsOf(2), { labels: ["Step 1", "Step 2"], next: 3 });
assert.deepEqual({ ...(await load("words")).countsOf(["a", "constructor", "a"]) }, { a: 2, constructor: 1 });
