import { readFile } from "node:fs/promises";
import * as Either from "effect/Either";
import * as Struct from "effect/Struct";
import { type Json, objectOf, parseJsonObject } from "../../node/json-file.ts";
import { unlessMissing } from "../../node/unless-missing.ts";

/** A JSON file of the host's. A missing one is empty, and a broken one is an error that names it. */
export const readObject = async (path: string): Promise<Json> =>
  Either.getOrThrowWith(
    parseJsonObject(await unlessMissing(readFile(path, "utf8"), "")),
    (why) => new Error(`${path}: ${why}`),
  );

/** The variables that shape the first request. None names a program, a server or a key. */
export const promptEnvOf = (env: Json): Json =>
  Struct.pick(env, "ANTHROPIC_MODEL", "DISABLE_COMPACT", "ENABLE_TOOL_SEARCH", "CLAUDE_CODE_DISABLE_AUTO_MEMORY");

/**
 * The settings that shape the first request. They are listed, and the rest left out, because others run commands
 * (hooks, helpers) or send requests elsewhere (`env`), and the host adds more with each release.
 */
export const promptSettingsOf = (settings: Json): Json => ({
  ...Struct.pick(settings, "model", "outputStyle", "language", "attribution", "includeCoAuthoredBy"),
  ...Struct.pick(settings, "includeGitInstructions", "autoMemoryEnabled", "claudeMdExcludes", "skillOverrides"),
  permissions: Struct.pick(objectOf(settings.permissions), "deny", "defaultMode"),
  sandbox: Struct.pick(objectOf(settings.sandbox), "enabled"),
  env: promptEnvOf(objectOf(settings.env)),
});
