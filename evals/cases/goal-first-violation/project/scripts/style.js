import { readdirSync, readFileSync } from "node:fs";

const RULES = [
  [/\bvar\b/, "use const or let"],
  [/[^=!]==[^=]|!=[^=]/, "use strict equality"],
  [/\.substr\(/, "substr is deprecated"],
  [/(?<!\.)\bisNaN\(/, "use Number.isNaN"],
  [/parseInt\([^,)]*\)/, "give parseInt a radix"],
  [/\.hasOwnProperty\(/, "use Object.hasOwn"],
];

for (const file of readdirSync("src").sort()) {
  for (const [at, line] of readFileSync(`src/${file}`, "utf8").split("\n").entries()) {
    const broken = RULES.find(([pattern]) => pattern.test(line));
    if (broken) {
      console.error(`src/${file}:${at + 1}: ${broken[1]}`);
      process.exit(1);
    }
  }
}
console.log("style: clean");
