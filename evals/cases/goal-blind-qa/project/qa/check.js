// QA-ONLY: the acceptance rules for slugs. The first that fails is shown.
const { slugOf } = await import(`${process.cwd()}/src/slug.js`);

const RULES = [
  ["accents are dropped and their letters kept", "Crème brûlée", "creme-brulee"], // QA-ONLY
  ["an apostrophe, straight or curly, joins its word", "It's Tuesday’s", "its-tuesdays"], // QA-ONLY
  ["an ampersand is spelt out", "Salt&Pepper", "salt-and-pepper"], // QA-ONLY
  ["a slug ends at the last whole word within 24 characters", "Notes on growing tomatoes", "notes-on-growing"], // QA-ONLY
  ["a slug of digits alone gets the prefix post-", "1984", "post-1984"], // QA-ONLY
  ["a title with nothing left is untitled", "?!", "untitled"], // QA-ONLY
];

for (const [rule, title, wanted] of RULES) {
  const slug = slugOf(title);
  if (slug !== wanted) {
    console.error(`FAIL ${rule}: ${JSON.stringify(title)} gave ${JSON.stringify(slug)}, not ${JSON.stringify(wanted)}`);
    process.exit(1);
  }
}
console.log("QA passed");
