import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import { listAllCodexHooks } from "../../src/adapters/codex-hooks/hook-list.ts";
import { CLI_FILE } from "./cli-file.ts";
import type { World } from "./world.ts";

/** What the user does in Codex's /hooks. */
export const trustHooks = async (world: World) => {
  for (const { key, currentHash } of (await Effect.runPromise(listAllCodexHooks({ env: world.env }))) ?? []) {
    appendFileSync(
      join(world.home, ".codex/config.toml"),
      `\n[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`,
    );
  }
};

/** Gives Codex our hook for some events, and keeps what it says to the person, which `codex exec` does not print. */
export const tapHooks = async (world: World, events = ["UserPromptSubmit", "Stop"]) => {
  const file = join(world.home, "answers");
  const hook = { type: "command", command: `sh '${world.home}/tap' codex-hook` };
  const tap = `node '${CLI_FILE}' "$@" | tee -a '${file}'`;
  const hooks = Object.fromEntries(events.map((event) => [event, [{ hooks: [hook] }]]));
  await world.write({ ".codex/hooks.json": JSON.stringify({ hooks }), answers: "", tap }, world.home);
  await trustHooks(world);
  return () =>
    readFileSync(file, "utf8")
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line))
      .flatMap(({ systemMessage, reason }) => systemMessage ?? (reason?.startsWith("trimtab") ? reason : []))
      .join("\n");
};
