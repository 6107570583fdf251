import { expect, it } from "vitest";
import { reasonIn } from "../../src/adapters/agent-cli/trouble.ts";

it.each([
  ["API Error: 429 {}", "rate-limit"],
  ['{"status":401}', "login"],
  ["TypeError: x is not a function\n    at run (cli.js:429:17)\n    at main (cli.js:12:401)", undefined],
])("reads %j as %s", (words, reason) => expect(reasonIn(words)).toBe(reason));
