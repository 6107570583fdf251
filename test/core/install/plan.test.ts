import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import { expect, it } from "vitest";
import * as NodeStore from "../../../src/adapters/node/store.ts";
import * as NodeUserFiles from "../../../src/adapters/node/user-files.ts";
import { installPlan, uninstallPlan } from "../../../src/core/install/plan.ts";
import type { InstallEffect, Step } from "../../../src/core/install/step.ts";
import { Store } from "../../../src/ports/store.ts";
import { folderWith } from "../../support/eval.ts";
import { fakeShell } from "../../support/fakes.ts";

/** Takes a plan's steps on the real files below `home`, with a `claude` that has nothing installed. */
const carryOut = (home: string, plan: InstallEffect<ReadonlyArray<Step>>) =>
  Effect.flatMap(
    plan,
    Effect.forEach(({ apply }) => apply),
  ).pipe(
    Effect.provide([NodeUserFiles.layer, fakeShell(() => ({ stdout: "[]" }))]),
    Effect.provideService(Store, NodeStore.make(join(home, "state"))),
    Effect.runPromise,
  );

const uninstall = uninstallPlan((folder) => ({ folder, env: {} }), []);

it("neither overwrites nor removes somebody else's install folder in a shared state folder", async () => {
  const home = await folderWith({ "state/install/setup.sh": "mine", "package/dist/cli.js": "" });
  const wanted = { packageRoot: join(home, "package"), version: "1", claude: undefined, codex: undefined };
  await expect(carryOut(home, installPlan({ ...wanted, commitLines: undefined }))).rejects.toThrow("not trimtab's");
  await carryOut(home, uninstall);
  expect(readFileSync(join(home, "state/install/setup.sh"), "utf8")).toBe("mine");
  expect(existsSync(join(home, "state/install/dist"))).toBe(false);
});
