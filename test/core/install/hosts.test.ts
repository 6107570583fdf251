import { spawnSync } from "node:child_process";
import * as Either from "effect/Either";
import { expect, it } from "vitest";
import { HOSTS, upgradeNoteOf } from "../../../src/core/domain/oldest-hosts.ts";
import { CODEX_HOOK_COUNT } from "../../../src/core/install/codex-edits.ts";
import { EMPTY_RECEIPT } from "../../../src/core/install/receipt.ts";
import { codexFindingOf } from "../../../src/core/install/setup-findings.ts";

const justBefore = HOSTS.claude.oldest.replace(/\d+$/, (patch) => `${Number(patch) - 1}`);

it.each([
  [justBefore, true],
  ["2.1.52", true],
  ["1.9.999", true],
  [HOSTS.claude.oldest, false],
  [`${HOSTS.claude.oldest}-dev.1`, false],
  ["2.1.1000", false],
  ["2.2.0", false],
  ["10.0.0", false],
  ["unknown", false],
])("calls Claude Code %s too old (%s), in the CLI and in the plugin's shell hook alike", (version, isOld) => {
  const env = { AI_AGENT: `claude-code_${version.replaceAll(".", "-")}_harness` };
  const hook = spawnSync("/bin/sh", ["src/adapters/mod/assets/hooks/oldest-host.sh"], { env, encoding: "utf8" });
  const notes = [upgradeNoteOf("claude", version), hook.stdout ? JSON.parse(hook.stdout).systemMessage : undefined];
  const expected = isOld ? expect.stringContaining(`upgrade to ${HOSTS.claude.oldest}`) : undefined;
  expect([...notes, hook.status, hook.stderr]).toEqual([expected, expected, 0, ""]);
});

it("notices a Codex hook that is trusted but disabled, and one that is missing", () => {
  const receipt = { ...EMPTY_RECEIPT, edits: [{ file: "/c/hooks.json", path: [], value: 1, keptDepth: 0 }] };
  const sound = { trustStatus: "trusted", enabled: true };
  const others = Array(CODEX_HOOK_COUNT - 1).fill(sound);
  const findingWith = (...more: (typeof sound)[]) =>
    codexFindingOf({ host: Either.right("1.0.0"), receipt, hasCopy: true, hooks: [...others, ...more] });
  expect(findingWith(sound).status).toBe("ok");
  expect(findingWith({ ...sound, enabled: false }).detail).toContain("skips 1 of our hooks until you enable them");
  expect(findingWith().detail).toContain("without some of our hooks");
});
