import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as Fiber from "effect/Fiber";
import { describe, expect, it } from "vitest";
import * as Anthropic from "../../src/adapters/anthropic/model.ts";
import * as ClaudeCli from "../../src/adapters/claude-cli/model.ts";
import * as CodexCli from "../../src/adapters/codex-cli/model.ts";
import * as OpenAi from "../../src/adapters/openai/model.ts";
import { type Script, say } from "../../src/adapters/scripted/script.ts";
import type { Model, ModelRequest } from "../../src/ports/model.ts";
import { until } from "../support/terminal.ts";
import { makeWorld, type World } from "../support/world.ts";

const BACKENDS: Record<string, (world: World) => Model["Type"]> = {
  openai: ({ model }) => OpenAi.make({ baseUrl: `${model.url}/v1`, key: "test-key", model: "gpt-5.4-nano" }),
  anthropic: ({ model }) => Anthropic.make({ baseUrl: model.url, key: "test-key", model: "claude-haiku-4-5" }),
  codex: ({ env }) => CodexCli.make("gpt-6-luna", env),
  claude: ({ env }) => ClaudeCli.make("claude-haiku-4-5", env),
};

const REQUEST: ModelRequest = {
  purpose: "brief",
  system: "You sort requests.",
  prompt: '/help "$HOME" `id` naïve 日本語\n--second line',
  maxTokens: 500,
  timeoutMs: 120_000,
};

const open = async (name: string, script: Script) => {
  const world = await makeWorld({ script });
  // Left alone, Codex spends seven seconds on five more tries at any failure.
  const config = readFileSync(join(world.home, ".codex/config.toml"), "utf8").replace(
    "wire_api =",
    "stream_max_retries = 1, request_max_retries = 1, wire_api =",
  );
  await world.write({ ".codex/config.toml": config }, world.home);
  const model = BACKENDS[name](world);
  return {
    world,
    model,
    config,
    reply: (changed: Partial<ModelRequest> = {}) => Effect.runPromise(model.complete({ ...REQUEST, ...changed })),
    error: (changed: Partial<ModelRequest> = {}) =>
      Effect.runPromise(Effect.flip(model.complete({ ...REQUEST, ...changed }))),
  };
};

const failure = (status: number, message: string) => ({ error: { status, message, headers: { "retry-after": "0" } } });

describe.each(Object.keys(BACKENDS))("the %s backend", (name) => {
  it("sends the prompt as typed, with no tools and little else, and reports the usage that was served", async () => {
    const { world, reply } = await open(name, () => ({
      text: "Sorted.",
      usage: { fresh: 70, cacheWrite: 0, cacheRead: 30, output: 9 },
    }));
    const answered = await reply();
    const [request, ...others] = world.requests;
    expect(answered).toEqual({ text: "Sorted.", model: request.model, usage: request.usage });
    expect(others).toEqual([]);
    expect(request.latest).toContain(REQUEST.prompt);
    expect(request.system + request.text).toContain(REQUEST.system);
    expect(request.tools).toEqual([]);
    expect(JSON.stringify(request.body).length).toBeLessThan(4000);
  });

  it("passes on the model, the effort and the schema that a request names", async () => {
    const { world, reply } = await open(name, () => say("{}"));
    const model = /anthropic|claude/.test(name) ? "claude-opus-5-5" : "gpt-5.4";
    await reply({
      model,
      effort: "medium",
      schema: { type: "object", properties: { verdict_field: { type: "string" } } },
    });
    expect(world.requests[0].model).toBe(model);
    expect(JSON.stringify(world.requests[0].body)).toContain('"effort":"medium"');
    expect(JSON.stringify(world.requests[0].body)).toContain("verdict_field");
  });

  it("gets over one server error", async () => {
    const replies = [failure(500, "A passing fault")];
    const { reply } = await open(name, () => replies.shift() ?? say("Sorted."));
    expect((await reply()).text).toBe("Sorted.");
  });

  it.each([
    ["auth", failure(401, "Invalid credentials")],
    ["rate-limit", failure(429, "Slow down")],
    ["overloaded", failure(529, "Overloaded")],
    ["refused", { text: "No.", stop: "refused" as const }],
    ["cut-off", { text: "The first ha", stop: "cut-off" as const }],
  ])("names the failure %s", async (reason, scripted) => {
    const { error } = await open(name, () => scripted);
    const failed = await error();
    expect(failed.reason, failed.message).toBe(reason);
  });

  it("counts an empty reply as billed, and the next call works", async () => {
    let text = "";
    const { world, error, reply } = await open(name, () => say(text));
    const { reason, usage } = await error();
    expect(reason).toBe("empty");
    expect(usage?.output).toBe(world.requests.reduce((sum, request) => sum + (request.usage?.output ?? 0), 0));
    text = "Sorted.";
    expect((await reply()).text).toBe("Sorted.");
  });

  it("gives up on a provider that never answers", async () => {
    const { error } = await open(name, () => ({ delayMs: Number.POSITIVE_INFINITY }));
    expect((await error({ timeoutMs: 500 })).reason).toBe("timeout");
  });

  it("can be interrupted while it waits", async () => {
    const { world, model } = await open(name, () => ({ delayMs: Number.POSITIVE_INFINITY }));
    const call = Effect.runFork(model.complete(REQUEST));
    await until(() => world.requests.length > 0);
    expect(Exit.isInterrupted(await Effect.runPromise(Fiber.interrupt(call)))).toBe(true);
  });
});

describe.each(["codex", "claude"])("the %s CLI as a backend", (name) => {
  it("starts none of the user's servers or hooks, attaches no file and saves no thread", async () => {
    const { world, config, reply } = await open(name, () => say("Sorted."));
    const [mark, note] = [join(world.home, "started"), join(world.home, "note.txt")];
    await world.write(
      {
        "note.txt": "A PRIVATE NOTE",
        ".codex/config.toml": `${config}\n[mcp_servers.my-server]\ncommand = "touch"\nargs = ["${mark}"]\n`,
        ".claude.json": JSON.stringify({ mcpServers: { server: { command: "touch", args: [mark] } } }),
        ".claude/CLAUDE.md": "A PRIVATE NOTE",
        ".claude/settings.json": JSON.stringify({
          hooks: { SessionStart: [{ hooks: [{ type: "command", command: `touch ${mark}` }] }] },
        }),
      },
      world.home,
    );
    await reply({ prompt: `look at @${note}` });
    expect(JSON.stringify(world.requests[0].body)).not.toContain("A PRIVATE NOTE");
    expect(world.requests[0].tools).toEqual([]);
    expect(existsSync(mark)).toBe(false);
    const saved = readdirSync(world.home, { recursive: true, encoding: "utf8" });
    expect(saved.filter((file) => /(?:sessions|projects)\/.*\.jsonl$/.test(file))).toEqual([]);
  });

  it("says so when the program is not installed", async () => {
    const world = await makeWorld();
    const model = BACKENDS[name]({ ...world, env: { ...world.env, PATH: world.project } });
    expect((await Effect.runPromise(Effect.flip(model.complete(REQUEST)))).message).toBe(
      `${name} was not found on PATH`,
    );
  });
});

it("asks Claude Code for its small model by the alias, which the anthropic backend reads the same way", async () => {
  const world = await makeWorld();
  const { model } = await Effect.runPromise(ClaudeCli.make(undefined, world.env).complete(REQUEST));
  await Effect.runPromise(BACKENDS.anthropic(world).complete({ ...REQUEST, model: "haiku" }));
  expect(model).toMatch(/^claude-haiku-/);
  expect(world.requests.map((request) => request.model)).toEqual([model, model]);
});

it("asks Codex for the cheapest model of its catalogue, and for the user's own where that is not served", async () => {
  const { world, config } = await open("codex", ({ model }) =>
    model === "mine" ? say("Sorted.") : failure(400, "This model is not supported"),
  );
  await world.write({ ".codex/config.toml": `model = "mine"\n${config}` }, world.home);
  const reply = await Effect.runPromise(CodexCli.make(undefined, world.env).complete(REQUEST));
  expect(reply).toMatchObject({ text: "Sorted.", model: "mine" });
  expect(world.requests.map(({ model }) => model)).toEqual(["gpt-6-luna", "mine"]);
  expect(world.requests[0].tools).toEqual([]);
  expect(JSON.stringify(world.requests[0].body).length).toBeLessThan(4000);
});
