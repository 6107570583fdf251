import { Readable } from "node:stream";
import { expect, it } from "vitest";
import { makeContextCounter } from "../../../src/adapters/codex-proxy/context-size.ts";
import { prompt, ran, sseOf, TEST_RUN } from "../../support/codex-items.ts";
import { openProxy } from "../../support/codex-proxy.ts";

const replyOf = (total: number) =>
  sseOf({ text: 'é "total_tokens":5', usage: { input_tokens: 90, output_tokens: 9, total_tokens: total } });

it.each([1, 7, 1000])("raises the count of the context and no other byte, in chunks of %i", async (size) => {
  const before = `${sseOf({ usage: { total_tokens: 1 } }, "response.created")}: ping\r\n`;
  const bytes = Buffer.from(`${before}${replyOf(99)}torn`);
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
    bytes.subarray(at * size, (at + 1) * size),
  );
  const passed = await Readable.from(chunks).pipe(makeContextCounter(1000)).toArray();
  expect(Buffer.concat(passed).toString()).toBe(`${before}${replyOf(1099)}torn`);
});

it("tells Codex the size of the whole thread, and bills what was sent", async () => {
  const { post, entries } = await openProxy({ answering: (response) => response.end(replyOf(99)) });
  const replyTo = async (input) => (await post(JSON.stringify({ model: "gpt-5.5", input }))).text();
  expect(await replyTo([prompt("Go on.")])).toBe(replyOf(99));
  const reply = await replyTo([prompt("Go on."), ...ran("direct", "c1", "pytest -v", TEST_RUN, 1)]);
  const [{ hostChars, shownChars }] = entries("compression");
  expect(reply).toBe(replyOf(99 + Math.ceil((hostChars - shownChars) / 4)));
  expect(entries("turn").at(-1).usage).toMatchObject({ fresh: 90, output: 9 });
});
