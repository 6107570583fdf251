import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import { expect, it } from "vitest";
import * as NodeStore from "../../../src/adapters/node/store.ts";
import * as NodeUserFiles from "../../../src/adapters/node/user-files.ts";
import { writeFiles } from "../../../src/adapters/node/write-files.ts";
import { installPlan } from "../../../src/core/install/plan.ts";
import type { InstallEffect, Step } from "../../../src/core/install/step.ts";
import { uninstallPlan } from "../../../src/core/install/uninstall-plan.ts";
import { Store } from "../../../src/ports/store.ts";
import { folderWith } from "../../support/eval.ts";
import { fakeShell } from "../../support/fakes.ts";

/** Takes a plan's steps on the real files below `home`, with a `claude` that has nothing installed. */
const carryOut = (home: string, plan: InstallEffect<ReadonlyArray<Step>>) =>
  Effect.flatMap(plan, (steps) => Effect.all(steps.map(({ apply }) => apply))).pipe(
    Effect.provide([NodeUserFiles.layer, fakeShell(() => ({ stdout: "[]" }))]),
    Effect.provideService(Store, NodeStore.make(join(home, "state"))),
    Effect.runPromise,
  );

const uninstall = (home: string, purged: string[] = []) => {
  const plan = uninstallPlan({
    claudeFolder: join(home, ".claude"),
    targetOf: (folder) => ({ folder, env: {} }),
    purged,
  });
  return carryOut(
    home,
    Effect.map(plan, ({ steps }) => steps),
  );
};

it("neither overwrites nor removes somebody else's install folder in a shared state folder", async () => {
  const home = await folderWith({ "state/install/setup.sh": "mine", "package/dist/cli.js": "" });
  const wanted = { packageRoot: join(home, "package"), version: "1", claude: undefined, codex: undefined };
  await expect(carryOut(home, installPlan({ ...wanted, commitLines: undefined }))).rejects.toThrow("not trimtab's");
  await uninstall(home);
  expect(readFileSync(join(home, "state/install/setup.sh"), "utf8")).toBe("mine");
  expect(existsSync(join(home, "state/install/dist"))).toBe(false);
});

const STORED = readFileSync("test/fixtures/stored/receipt-v1.json", "utf8");

it("opens a stored receipt of version 1, and undoes all that it lists", async () => {
  const home = await folderWith({
    ".claude/settings.json": JSON.stringify({
      autoMode: { allow: ["Mine"], soft_deny: ["$defaults", "Publishing Unasked"] },
      outputStyle: "trimtab:plain",
      enabledPlugins: { "trimtab@trimtab": true },
    }),
    ".claude/plugins/cache/trimtab/plugin.json": "{}",
    ".codex/hooks.json": JSON.stringify({
      hooks: { Stop: [{ hooks: [{ type: "command", command: "node cli.js codex-hook", timeout: 3600 }] }] },
    }),
    ".codex/config.toml": 'model = "x" # mine\n\n[mcp_servers.trimtab]\ncommand = "node"\nargs = ["cli.js", "mcp"]\n',
    "project/.git/hooks/commit-msg":
      "#!/bin/sh\n# Written by `trimtab install --commit-hook`; `trimtab uninstall` takes it away.\n",
    "project/.git/hooks/commit-msg.before-trimtab": "mine",
    "state/install/.claude-plugin/marketplace.json": "{}",
  });
  await writeFiles(home, { "state/receipt.json": STORED.replaceAll("/home/user", home) });
  await uninstall(home);
  const left = readdirSync(home, { recursive: true, encoding: "utf8" })
    .filter((name) => statSync(join(home, name)).isFile())
    .map((name) => [name, readFileSync(join(home, name), "utf8")]);
  expect(Object.fromEntries(left)).toEqual({
    ".claude/settings.json": '{"autoMode":{"allow":["Mine"]},"outputStyle":"Learning"}',
    ".codex/config.toml": 'model = "x" # mine\n',
    "project/.git/hooks/commit-msg": "mine",
  });
});

it("refuses a receipt of a newer version, and keeps it", async () => {
  const home = await folderWith({ "state/receipt.json": STORED.replace('"version": 1', '"version": 2') });
  await expect(uninstall(home)).rejects.toThrow("from a newer trimtab");
  expect(existsSync(join(home, "state/receipt.json"))).toBe(true);
});

it("purges only its own files from folders whose names a shared state folder may hold already", async () => {
  const home = await folderWith({
    "state/evals/cases.txt": "",
    "state/evals/paid/run.json": "",
    "state/goals/a.json": "",
    "state/goals/b.json.4711": "",
  });
  await uninstall(home, ["evals", "goals"]);
  expect(readdirSync(join(home, "state"), { recursive: true })).toEqual(["evals", "evals/cases.txt"]);
});
