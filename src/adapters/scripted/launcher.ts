import { mkdir, mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { wayOutOf } from "../../core/install/managed.ts";
import type { AgentName } from "../../ports/agent.ts";
import { ShellError, type ShellResult } from "../../ports/shell.ts";
import { type ChildRequest, runChild } from "../node/child.ts";
import { readManagedSettings } from "../node/managed-settings.ts";
import { PACKAGE_ROOT } from "../node/package-paths.ts";
import { type Files, writeFiles } from "../node/write-files.ts";
import type { Script } from "./script.ts";
import { type ScriptedModel, startScriptedModel } from "./server.ts";

export interface StageOptions {
  readonly script: Script;
  /** The project's files, by relative path. They are its first commit. */
  readonly files?: Files | undefined;
  readonly projectName?: string | undefined;
}

export type LaunchOptions = Partial<Omit<ChildRequest, "argv">>;

/** A scripted model, a throw-away HOME and a small git project, in which real hosts run with no account. */
export interface Stage {
  readonly model: ScriptedModel;
  readonly home: string;
  readonly project: string;
  /** The whole environment of what is launched. Of the caller's own, only PATH is in it. To start a host in it by other means, `holdToLoopback` first. */
  readonly env: Readonly<Record<string, string>>;
  /** Runs a program in the project. `options.env` is set over the stage's; `undefined` unsets a variable. */
  readonly launch: (argv: ChildRequest["argv"], options?: LaunchOptions) => Effect.Effect<ShellResult, ShellError>;
}

export const SCRIPTED_KEY = "sk-ant-scripted-model-needs-no-key";

/** Far above any scripted run; it only ends a hang. */
const LAUNCH_TIMEOUT_MS = 150_000;
/** Nothing listens on the discard port, so a host's stray call to the outside fails at once. */
const CLOSED_PROXY = "http://127.0.0.1:9";

const envOf = (home: string, modelUrl: string): Record<string, string> => ({
  // The hosts are the user's own; a checkout's development copies stand in where there are none.
  PATH: [process.env.PATH, join(PACKAGE_ROOT, "node_modules", ".bin"), dirname(process.execPath)].join(delimiter),
  HOME: home,
  TMPDIR: join(home, "tmp"),
  CLAUDE_CODE_TMPDIR: join(home, "tmp"),
  LANG: "C.UTF-8",
  ANTHROPIC_BASE_URL: modelUrl,
  ANTHROPIC_API_KEY: SCRIPTED_KEY,
  // The host turns tool search off behind any base URL but its own.
  ENABLE_TOOL_SEARCH: "true",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_AUTOUPDATER: "1",
  HTTPS_PROXY: CLOSED_PROXY,
  HTTP_PROXY: CLOSED_PROXY,
  NO_PROXY: "127.0.0.1,localhost",
});

const homeFilesOf = (project: string, modelUrl: string): Files => ({
  "tmp/.keep": "",
  ".gitconfig": "[user]\n  name = Scripted Run\n  email = scripted@example.invalid\n[init]\n  defaultBranch = main\n",
  // What the interactive terminal would otherwise ask on its first start.
  ".claude.json": JSON.stringify({
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [SCRIPTED_KEY.slice(-20)], rejected: [] },
    projects: { [project]: { hasTrustDialogAccepted: true } },
  }),
  ".codex/config.toml": [
    'model_provider = "scripted"',
    "check_for_update_on_startup = false",
    'approval_policy = "never"',
    "analytics.enabled = false",
    "feedback.enabled = false",
    `model_providers.scripted = { name = "scripted", base_url = "${modelUrl}/v1", wire_api = "responses" }`,
    "",
  ].join("\n"),
});

const inTemporaryFolder = <A>(work: () => Promise<A>): Effect.Effect<A, ShellError> =>
  Effect.tryPromise({
    try: work,
    catch: (error) =>
      new ShellError({ reason: "not-started", message: `cannot write in ${tmpdir()}: ${(error as Error).message}` }),
  });

/** Fails where an administrator's settings could send a host's requests past the scripted model. */
export const holdToLoopback = (host: AgentName): Effect.Effect<void, ShellError> =>
  Effect.flatMap(readManagedSettings(host), (files) => {
    const message = wayOutOf(files);
    return message === undefined ? Effect.void : new ShellError({ reason: "not-started", message });
  });

/** Sets a stage, which is removed when the scope closes. */
export const makeStage = (options: StageOptions): Effect.Effect<Stage, ShellError, Scope.Scope> =>
  Effect.gen(function* () {
    const root = yield* Effect.acquireRelease(
      inTemporaryFolder(async () => realpath(await mkdtemp(join(tmpdir(), "trimtab-")))),
      (folder) => Effect.ignore(Effect.tryPromise(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }))),
    );
    const model = yield* startScriptedModel(options.script);
    const home = join(root, "home");
    const project = join(root, options.projectName ?? "project");
    const env = envOf(home, model.url);
    const launch: Stage["launch"] = (argv, given = {}) =>
      Effect.zipRight(
        argv[0] === "claude" || argv[0] === "codex" ? holdToLoopback(argv[0]) : Effect.void,
        runChild({ cwd: project, timeoutMs: LAUNCH_TIMEOUT_MS, ...given, argv, env: { ...env, ...given.env } }),
      );

    yield* inTemporaryFolder(async () => {
      await mkdir(project);
      await writeFiles(home, homeFilesOf(project, model.url));
      await writeFiles(project, options.files ?? { "README.md": "# A small project\n" });
    });
    yield* launch(["sh", "-c", "git init -q && git add -A && git commit -q --allow-empty -m Start"]);
    return { model, home, project, env, launch };
  });
