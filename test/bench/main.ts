// Runs each section beside this file, or those named: `npm run bench -- lean compress`.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { resolve } from "node:path";

const sections = readdirSync("test/bench")
  .filter((file) => file.endsWith(".ts") && file !== "main.ts")
  .map((file) => file.replace(".ts", ""));
const named = process.argv.slice(2);
const unknown = named.find((name) => !sections.includes(name));
if (unknown) throw new Error(`There is no section ${unknown}. There are: ${sections.join(", ")}.`);

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
console.log("The model is scripted: these are sizes and times, and say nothing of answer quality.");
for (const name of named.length > 0 ? named : sections) {
  console.log(`\n== ${name} ==\n`);
  await (await import(resolve("test/bench", `${name}.ts`))).bench();
}
