import * as Effect from "effect/Effect";
import { describe, expect, it } from "vitest";
import * as Anthropic from "../../src/adapters/anthropic/model.ts";
import * as OpenAi from "../../src/adapters/openai/model.ts";
import { type Reply, type Script, say } from "../../src/adapters/scripted/script.ts";
import { type ScriptedModel, startScriptedModel } from "../../src/adapters/scripted/server.ts";
import { retryWaitMsOf } from "../../src/adapters/wire/retry.ts";
import type { ModelRequest } from "../../src/ports/model.ts";

const KEY = "plain-test-key";
const REQUEST: ModelRequest = {
  purpose: "brief",
  system: "Sort it.",
  prompt: "hello",
  maxTokens: 99,
  timeoutMs: 60_000,
};

const openai = ({ url }: ScriptedModel) => OpenAi.make({ baseUrl: `${url}/v1/`, key: KEY, model: "gpt-5.4-nano" });
const anthropic = ({ url }: ScriptedModel) => Anthropic.make({ baseUrl: url, key: KEY, model: "claude-haiku-4-5" });

/** Makes the calls in turn, and gives each one's reply or error with all that the server saw. */
const call = (backend: typeof openai, script: Script, ...changes: Partial<ModelRequest>[]) =>
  Effect.gen(function* () {
    const server = yield* startScriptedModel(script);
    const model = backend(server);
    const results = yield* Effect.forEach(changes.length > 0 ? changes : [{}], (changed) =>
      Effect.merge(model.complete({ ...REQUEST, ...changed })),
    );
    return { result: results[0], results, requests: server.requests };
  }).pipe(Effect.scoped, Effect.runPromise);

const NOW = Date.parse("2026-01-01T00:00:00Z");

it.each([
  [408, {}, 1000],
  [409, {}, 1000],
  [429, { "retry-after-ms": "20", "retry-after": "9" }, 20],
  [429, { "retry-after": "3" }, 3000],
  [503, { "retry-after": "Thu, 01 Jan 2026 00:00:07 GMT" }, 7000],
  [529, { "retry-after": "soon" }, 1000],
  [500, { "x-should-retry": "false" }, undefined],
  [400, { "x-should-retry": "true" }, 1000],
  [400, {}, undefined],
  [401, {}, undefined],
  [200, { "x-should-retry": "true" }, undefined],
])("after a second %i with %j the wait is %s", (status, headers, waitMs) => {
  expect(retryWaitMsOf({ status, headers }, 1, NOW)).toBe(waitMs);
});

describe.each([
  ["openai", openai],
  ["anthropic", anthropic],
])("the %s API", (_, backend) => {
  it("tries three times and no more", async () => {
    const { requests } = await call(backend, () => ({ error: { status: 500, headers: { "retry-after-ms": "1" } } }));
    expect(requests).toHaveLength(3);
  });

  it("fails at once when the wait would pass the deadline", async () => {
    const { result, requests } = await call(backend, () => ({
      error: { status: 429, message: "Quota spent", headers: { "retry-after": "3600" } },
    }));
    expect(result).toMatchObject({ reason: "rate-limit", message: expect.stringContaining("429: Quota spent") });
    expect(requests).toHaveLength(1);
  });

  it("follows no redirect, and sends no trace header", async () => {
    const { result, requests } = await call(backend, ({ path }) => ({
      error: { status: 307, headers: { location: `${path}?moved` } },
    }));
    expect(result).toMatchObject({ message: expect.stringContaining("a redirect") });
    expect(requests).toHaveLength(1);
    expect(Object.keys(requests[0].headers).filter((name) => /trace|b3/.test(name))).toEqual([]);
  });

  it("keeps a key that the provider quotes out of the message", async () => {
    const { result } = await call(backend, () => ({ error: { status: 401, message: `Wrong key ${KEY}.` } }));
    expect(result).toMatchObject({ reason: "auth", message: expect.stringContaining("Wrong key [redacted].") });
  });

  it("names a 200 that is no reply", async () => {
    const { result } = await call(backend, () => ({ error: { status: 200, body: "<html>Sign in</html>" } }));
    expect(result).toMatchObject({ reason: "provider", message: expect.stringContaining("not a model's reply") });
  });

  it("names a server that has gone", async () => {
    const closed = await Effect.runPromise(Effect.scoped(startScriptedModel(() => say("unused"))));
    const error = await Effect.runPromise(Effect.flip(backend(closed).complete(REQUEST)));
    expect(error.message).toMatch(/could not be reached: .*ECONNREFUSED/);
  });

  it("leaves more room to think for a higher effort", async () => {
    const { requests } = await call(backend, () => say("ok"), { model: "big", effort: "high" });
    expect(JSON.stringify(requests[0].body)).toContain(`tokens":${99 + 16_384}`);
  });

  it("asks again without an effort that is refused, and then with the schema in words", async () => {
    const asked = { model: "plain", effort: "low" as const, schema: { properties: { verdict_field: {} } } };
    const refusing =
      (field: RegExp): Script =>
      ({ body }) =>
        field.test(JSON.stringify(body)) ? { error: { status: 400, message: "Not for this model" } } : say("ok");

    const thoughtless = await call(backend, refusing(/effort/), asked);
    expect(thoughtless.result).toMatchObject({ text: "ok" });
    expect(JSON.stringify(thoughtless.requests[1].body)).toContain("json_schema");
    const plain = await call(backend, refusing(/effort|json_schema/), asked);
    expect(plain.result).toMatchObject({ text: "ok" });
    expect(plain.requests[2].system.match(/verdict_field/g)).toHaveLength(1);
    const hopeless = await call(backend, refusing(/./), asked);
    expect(hopeless.result).toMatchObject({ message: expect.stringContaining("400: Not for this model") });
    expect(hopeless.requests).toHaveLength(3);
  });

  it("keeps the text and the usage of a reply that was cut off", async () => {
    const { result, requests } = await call(backend, () => ({ text: "The first ha", stop: "cut-off" }));
    expect(result).toMatchObject({ partialText: "The first ha", usage: requests[0].usage });
  });
});

const served = (body: unknown): Reply => ({ error: { status: 200, body } });

it("sends Anthropic a cache mark, no temperature, and no effort for Haiku 4.5", async () => {
  const { requests } = await call(anthropic, () => say("ok"), { effort: "low" }, { effort: "low", model: "opus" });
  expect(requests[0].body).toEqual({
    model: "claude-haiku-4-5",
    max_tokens: 99 + 2048,
    system: [{ type: "text", text: "Sort it.", cache_control: { type: "ephemeral" } }],
    messages: [{ role: "user", content: "hello" }],
  });
  expect(requests[0].headers["x-api-key"]).toBe(KEY);
  expect(requests[1].body).toMatchObject({
    model: expect.stringMatching(/^claude-opus-/),
    output_config: { effort: "low" },
  });
});

it("reads past thinking, and leaves missing usage unknown", async () => {
  const thought = await call(anthropic, () =>
    served({
      content: [
        { type: "thinking", thinking: "hm" },
        { type: "text", text: "ok" },
      ],
    }),
  );
  expect(thought.result).toEqual({ text: "ok", model: "claude-haiku-4-5", usage: undefined });
  const output = [
    { type: "reasoning", content: [{ type: "reasoning_text", text: "hm" }] },
    { type: "message", content: [{ type: "output_text", text: "ok" }] },
  ];
  expect((await call(openai, () => served({ error: null, output }))).result).toEqual({
    text: "ok",
    model: "gpt-5.4-nano",
    usage: undefined,
  });
});

it("tells a local server the schema in words too, and sees through its word that a cut reply is complete", async () => {
  const output = [{ type: "message", content: [{ type: "output_text", text: "The first ha" }] }];
  const script = () => served({ status: "completed", output, usage: { input_tokens: 5, output_tokens: 99 + 2048 } });
  const { result, requests } = await call(openai, script, { schema: { properties: { verdict_field: {} } } });
  expect(requests[0].system).toContain("verdict_field");
  expect(result).toMatchObject({ reason: "cut-off", partialText: "The first ha" });
});

it("tells OpenAI not to store the request", async () => {
  const { requests } = await call(openai, () => say("ok"));
  expect(requests[0]).toMatchObject({
    path: "/v1/responses",
    body: { store: false, max_output_tokens: 99 + 2048 },
    headers: { authorization: `Bearer ${KEY}` },
  });
});

it("turns to Chat Completions on a server without Responses, and stays there", async () => {
  const replies: Reply[] = [say("ok"), { text: "o", stop: "cut-off" }, { text: "no", stop: "refused" }];
  const script: Script = ({ path }) =>
    path.endsWith("/responses") ? { error: { status: 404 } } : (replies.shift() ?? say(""));
  const { results, requests } = await call(openai, script, {}, {}, {});
  expect(requests.map(({ path }) => path)).toEqual(["/v1/responses", ...Array(3).fill("/v1/chat/completions")]);
  expect(results).toMatchObject([
    { text: "ok", usage: requests[1].usage },
    { reason: "cut-off" },
    { reason: "refused" },
  ]);
});
