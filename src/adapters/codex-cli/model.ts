import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse } from "@decimalturn/toml-patch";
import * as Effect from "effect/Effect";
import { type Model, ModelError } from "../../ports/model.ts";
import { sideCallThrough, systemOf } from "../agent-cli/side-call.ts";
import { codexFolderOf } from "../node/host-folders.ts";
import { codexEventsOf } from "./events.ts";

/** Set as configuration: `--disable` refuses a feature that another version of Codex does not have. */
const FEATURES_OFF =
  "shell_tool unified_exec shell_snapshot view_image image_generation goals multi_agent apps plugins hooks sleep_tool tool_suggest browser_use computer_use";

const STRIPPED = [
  ...FEATURES_OFF.split(" ").map((feature) => `features.${feature}=false`),
  "agents.enabled=false",
  "tools.experimental_request_user_input.enabled=false",
  'web_search="disabled"',
  "skills.include_instructions=false",
  "include_permissions_instructions=false",
  "include_environment_context=false",
  "include_apps_instructions=false",
  "include_collaboration_mode_instructions=false",
  "project_doc_max_bytes=0",
  "notify=[]",
];

/** Codex starts every MCP server of the user's unless each is turned off by name. */
const serversOffOf = (env: NodeJS.ProcessEnv): Effect.Effect<ReadonlyArray<string>> =>
  Effect.tryPromise(async () => {
    const file = join(codexFolderOf(env), "config.toml");
    const names = Object.keys(parse(await readFile(file, "utf8")).mcp_servers ?? {});
    return [`mcp_servers={${names.map((name) => `${JSON.stringify(name)}={enabled=false}`).join(",")}}`];
  }).pipe(Effect.orElseSucceed(() => []));

/** An empty folder to run in, so that no project's configuration applies, with the instructions that replace Codex's. */
const folderWith = (instructions: string, model: string) =>
  Effect.acquireRelease(
    Effect.tryPromise(() => mkdtemp(join(tmpdir(), "trimtab-"))),
    (folder) => Effect.ignore(Effect.tryPromise(() => rm(folder, { recursive: true, force: true }))),
  ).pipe(
    Effect.tap((folder) => Effect.tryPromise(() => writeFile(join(folder, "instructions.md"), instructions))),
    Effect.mapError(
      ({ cause }) =>
        new ModelError({ reason: "provider", message: `cannot prepare a folder for codex: ${cause}`, model }),
    ),
  );

/** `codex exec` as a plain model, on whatever login it has. */
export const make = (defaultModel: string, env: NodeJS.ProcessEnv): Model["Type"] => ({
  complete: (request) =>
    Effect.gen(function* () {
      const { model = defaultModel, effort = "low", prompt, timeoutMs } = request;
      const cwd = yield* folderWith(systemOf(request), model);
      const config = [
        ...STRIPPED,
        ...(yield* serversOffOf(env)),
        `model_instructions_file=${JSON.stringify(join(cwd, "instructions.md"))}`,
        `model_reasoning_effort="${effort}"`,
      ];
      const flags = ["--json", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only", `--model=${model}`];
      const argv = ["codex", "exec", ...flags, ...config.flatMap((it) => ["-c", it]), "-"] as const;
      return yield* sideCallThrough({ argv, cwd, env, stdin: prompt, timeoutMs }, codexEventsOf, model);
    }).pipe(Effect.scoped),
});
