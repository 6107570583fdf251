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

it.each([
  ["Read(*.pe[mM])", "/work/app/a/b.pem", true],
  ["Read(key?.txt)", "/work/app/key1.txt", true],
  ["Read(keys/**)", "/work/app/sub/keys/a", true],
  ["Read(/keys/)", "/conf/keys/a", true],
  ["Read(/keys/)", "/conf/sub/keys/a", false],
  ["Read(../lib/**)", "/work/lib/a", true],
  ["Read(~/**)", "/home/me/a/b", true],
  ["Read(//etc/*.key)", "/etc/a.key", true],
  ["Read(#notes)", "/work/app/#notes", true],
  ["Read(.env)", "/work/app/.env.example", false],
  ["*", "/a", true],
])("%s on %s denies: %s", (rule, path, isDenied) => {
  const places = { cwd: "/work/app", home: "/home/me" };
  expect(denialOf({ kind: "read", path }, [{ rule, file: "", root: "/conf" }], places) !== undefined).toBe(isDenied);
});
