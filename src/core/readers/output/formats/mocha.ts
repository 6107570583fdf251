import type { Format } from "../format.ts";
import { indentOf, type Line } from "../line.ts";
import { cutTicks } from "./ticks.ts";

const TOTAL = /^ {2}\d+ passing \(/;

export const mocha: Format = {
  name: "mocha",
  signature: TOTAL,
  opens: /^ {2}[^\s✓✔√]/,
  closes: TOTAL,
  // What tests print stands among the titles, but only an outermost title has an empty line above it.
  read: (lines) => cutTicks(lines, (index) => indentOf(lines[index] as Line) > 2 || !lines[index - 1]?.text),
};
