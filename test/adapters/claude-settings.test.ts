import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import { afterAll, expect, it } from "vitest";
import * as NodePermission from "../../src/adapters/node/permission.ts";
import { writeFiles } from "../../src/adapters/node/write-files.ts";

const folder = mkdtempSync(join(tmpdir(), "trimtab-rules-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

const denying = (rule: string) => JSON.stringify({ permissions: { deny: [rule] } });
await writeFiles(folder, { "own.json": denying("Bash(make)") });

it.for([
  ["make", ["--settings", "own.json"], "deny"],
  ["make", [`--settings=${denying("Bash(make)")}`], "deny"],
  ["make", ["--settings=own.json", "--settings={}"], "allow"],
  ["make a b", ["--disallowedTools", "Edit", "Bash(make a b)"], "deny"],
  ["make a,b", ["--disallowed-tools=Read(x) Edit,Bash(make a,b)"], "deny"],
  ["make", ["--disallowedTools", "Edit", "--allowedTools", "Bash(make)"], "allow"],
] as const)("takes %j under %j for: %s", async ([command, args, decision]) => {
  const verdict = NodePermission.make(folder, { HOME: folder }, args).verdict({ kind: "run", command });
  expect(await Effect.runPromise(verdict)).toMatchObject({ decision });
});
