// Has the installed Claude Code write its plugin API's declarations to .host-types/, for the type check.
import { cp } from "node:fs/promises";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import { makeStage } from "../src/adapters/scripted/launcher.ts";
import { say } from "../src/adapters/scripted/script.ts";

const files = {
  ".claude-plugin/plugin.json": '{ "name": "types", "version": "0.0.0" }',
  "hooks/hooks.json": '{ "modules": ["./register.js"] }',
  "hooks/register.js": "export function register() {}",
};

await Effect.runPromise(
  Effect.gen(function* () {
    const stage = yield* makeStage({ script: () => say("Done."), files });
    yield* stage.launch(["claude", "-p", "hello", "--plugin-dir", "."], { env: { CLAUDE_CODE_PLUGIN_DIR_WATCH: "1" } });
    yield* Effect.promise(() => cp(join(stage.project, ".claude-plugin/types"), ".host-types", { recursive: true }));
  }).pipe(Effect.scoped),
);
