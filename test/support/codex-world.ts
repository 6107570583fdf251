import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { StageOptions } from "../../src/adapters/scripted/launcher.ts";
import { type Exchange, runShell, type Script, say } from "../../src/adapters/scripted/script.ts";
import { sourceOf, TEST_RUN } from "./codex-items.ts";
import type { World } from "./open-world.ts";

export type LoginKind = "key" | "chatgpt";

const encoded = (value: object) => Buffer.from(JSON.stringify(value)).toString("base64url");
const CLAIMS = { chatgpt_plan_type: "plus", chatgpt_account_id: "account-dummy", chatgpt_user_id: "user-dummy" };

/** Made up here, and good for no service. */
export const DUMMY_TOKENS = {
  key: "sk-dummy-key-for-the-mock",
  chatgpt: `${encoded({ alg: "none" })}.${encoded({ exp: 4_102_444_800, "https://api.openai.com/auth": CLAIMS })}.unsigned`,
};

const authOf = (kind: LoginKind) =>
  kind === "key"
    ? { auth_mode: "apikey", OPENAI_API_KEY: DUMMY_TOKENS.key }
    : {
        auth_mode: "chatgpt",
        tokens: {
          id_token: DUMMY_TOKENS.chatgpt,
          access_token: DUMMY_TOKENS.chatgpt,
          refresh_token: "dummy",
          account_id: CLAIMS.chatgpt_account_id,
        },
        last_refresh: new Date().toISOString(),
      };

/** Logs a world's Codex in to its built-in provider, with every address of OpenAI's set to a mock on loopback. */
export const logIn = (
  world: World,
  kind: LoginKind,
  { api = `${world.model.url}/v1`, accounts = world.model.url } = {},
) => {
  const file = join(world.home, ".codex/config.toml");
  const ours = [
    `openai_base_url = "${api}"`,
    `chatgpt_base_url = "${accounts}/backend-api/"`,
    "features.plugins = false",
    "features.apps = false",
  ];
  const trusted = `[projects."${world.project}"]\ntrust_level = "trusted"\n`;
  writeFileSync(file, readFileSync(file, "utf8").replace('model_provider = "scripted"', ours.join("\n")) + trusted);
  writeFileSync(join(world.home, ".codex/auth.json"), JSON.stringify(authOf(kind)));
};

export const READS = 60;

/** A failing test run, and as many files of 14 KB. */
export const CODEX_PROJECT: NonNullable<StageOptions["files"]> = {
  "test.sh": `cat <<'END'\n${TEST_RUN}END\nexit 1\n`,
  ...Object.fromEntries(Array.from({ length: READS }, (_, file) => [`f${file}.ts`, sourceOf(file)])),
};

export const resultsIn = ({ parts }: Pick<Exchange, "parts">) =>
  parts.flatMap((part) => (part.kind === "tool-result" ? [part.text] : []));

/** Reads each file, one request at a time. */
export const readingScript: Script = (request) => {
  const done = resultsIn(request).length;
  return done < READS ? { ...runShell(`cat f${done}.ts`), thinking: `File ${done} is next.` } : say("All are read.");
};

/** Input in fresh tokens, with a cache read at a tenth. */
export const weightOf = (requests: ReadonlyArray<Exchange>) =>
  requests.reduce((sum, { usage }) => sum + (usage?.fresh ?? 0) + (usage?.cacheRead ?? 0) / 10, 0);

/** The requests that do not begin with the whole of the one before. */
export const breaksIn = (requests: ReadonlyArray<Exchange>) =>
  requests.filter(
    ({ body }, at) =>
      at > 0 && !JSON.stringify(body.input).startsWith(JSON.stringify(requests[at - 1]?.body.input).slice(0, -1)),
  );
