import { expect, it } from "vitest";
import { denialOf } from "../../../src/core/goal/deny-rules.ts";

it.each([
  ["Bash(git push:*)", "nice git push", true],
  ["Bash(git push:*)", "bash -c 'git push'", true],
  ["Bash(git push:*)", 'true && git "push" origin', true],
  ['Bash(git commit -m "x")', 'true && git commit -m "x"', true],
  ["Bash(git push:*)", "echo 'a; git push origin'", false],
  ["Bash(curl:*)", "command -v curl", false],
])("%s on %j denies: %s", (rule, command, isDenied) => {
  const denial = denialOf({ kind: "run", command }, [{ rule, file: "", root: "" }], { cwd: "/", home: "/" });
  expect(denial !== undefined).toBe(isDenied);
});
