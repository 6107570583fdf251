import { expect, it } from "vitest";
import { resetTimeIn } from "../../src/adapters/codex-cli/reset-time.ts";

const NOW = new Date(2027, 0, 30, 8, 0).getTime();

it.each([
  ["Try again at 9:35 AM.", new Date(2027, 0, 30, 9, 36).getTime()],
  ["Upgrade your plan, or try again at 12:05 PM.", new Date(2027, 0, 30, 12, 6).getTime()],
  ["Try again at Feb 2nd, 2027 12:15 AM.", new Date(2027, 1, 2, 0, 16).getTime()],
  ["Please try again in 1.5s.", NOW + 1500],
  ["Try again later.", undefined],
])("reads when a limit lifts from %j", (text, atMs) => {
  expect(resetTimeIn(text, NOW)).toBe(atMs);
});
