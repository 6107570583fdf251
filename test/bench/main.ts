// Runs each section beside this file, or those named: `npm run bench -- lean compress`.
// `bill` and `words` may be followed by a folder of transcripts.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { resolve } from "node:path";

const sections = readdirSync("test/bench")
  .filter((file) => file.endsWith(".ts") && file !== "main.ts")
  .map((file) => file.replace(".ts", ""));
const READ_THREADS = ["bill", "words"];
const words = process.argv.slice(2);
const folder = words.find((word, at) => READ_THREADS.includes(words[at - 1]) && !sections.includes(word));
const named = words.filter((word) => word !== folder);
const unknown = named.find((name) => !sections.includes(name));
if (unknown) throw new Error(`There is no section ${unknown}. There are: ${sections.join(", ")}.`);

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
console.log("The model is scripted or replayed: these are sizes and times, and say nothing of answer quality.");
for (const name of named.length > 0 ? named : sections) {
  console.log(`\n== ${name} ==\n`);
  await (await import(resolve("test/bench", `${name}.ts`))).bench(...(READ_THREADS.includes(name) ? [folder] : []));
}
