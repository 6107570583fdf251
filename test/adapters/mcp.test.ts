import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { expect, it } from "vitest";
import { type Adviser, replyTo } from "../../src/adapters/codex-hooks/mcp.ts";

const adviser: Adviser<never> = ({ question }) =>
  Effect.succeed({ outcome: question === "fail" ? "failed" : "answered", text: question });

const reply = (line: string) => Option.getOrUndefined(Option.map(Effect.runSync(replyTo(line, adviser)), JSON.parse));
const call = (params: unknown) => JSON.stringify({ jsonrpc: "2.0", id: 7, method: "tools/call", params });

it.each([
  ["{", null, -32700],
  ["[]", null, -32600],
  ['{"id":7}', 7, -32600],
  ['{"id":"a","method":"resources/list"}', "a", -32601],
  [call(undefined), 7, -32602],
  [call({ name: "other" }), 7, -32602],
])("answers %s with the protocol's error", (line, id, code) => {
  expect(reply(line)).toEqual({ jsonrpc: "2.0", id, error: { code, message: expect.any(String) } });
});

it.each([
  [{ question: "Why?" }, false],
  [{ question: "fail" }, true],
  [{ question: 3 }, true],
])("gives a call with %j a result whose isError is %s", (input, isError) => {
  expect(reply(call({ name: "advise", arguments: input })).result.isError).toBe(isError);
});

it.each(["", '{"jsonrpc":"2.0","method":"notifications/initialized"}'])("does not answer %j", (line) => {
  expect(reply(line)).toBeUndefined();
});
