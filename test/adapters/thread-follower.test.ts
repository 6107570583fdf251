import * as Effect from "effect/Effect";
import { expect, it } from "vitest";
import { makeFollower } from "../../src/adapters/mod/ports/session.ts";

it("asks the host only for new rows, and for all of them after a rewind or once it has forgotten", async () => {
  let thread: string[] = [];
  let given = 0;
  const messages = async ({ after }) => {
    if (after !== undefined && !thread.includes(after)) return { deny: "that row is gone" };
    const rows = thread.slice(thread.indexOf(after) + 1);
    given = rows.length;
    return rows.map((text) => ({ uuid: text, role: "user", text, toolUses: [] }));
  };
  const follower = makeFollower();
  const rowsGivenFor = async (texts: string[]) => {
    thread = texts;
    const read = await Effect.runPromise(follower.sessionOf({ session: { messages } }).messages);
    expect(read.map(({ text }) => text)).toEqual(texts);
    return given;
  };

  expect(await rowsGivenFor([])).toBe(0);
  expect(await rowsGivenFor(["a", "b"])).toBe(2);
  expect(await rowsGivenFor(["a", "b"])).toBe(0);
  expect(await rowsGivenFor(["a", "b", "c"])).toBe(1);
  expect(await rowsGivenFor(["a", "d"])).toBe(2);
  follower.forget();
  expect(await rowsGivenFor(["summary", "d"])).toBe(2);
});
