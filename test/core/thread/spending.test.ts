import * as Effect from "effect/Effect";
import * as Ref from "effect/Ref";
import { expect, it } from "vitest";
import { makeRecorder } from "../../../src/core/ledger/recorder.ts";
import { unreportedOf } from "../../../src/core/ledger/unreported.ts";
import { layer, Thread } from "../../../src/core/thread/facts.ts";
import { threadLedgerOf } from "../../../src/core/thread/spending.ts";
import { memoryStore } from "../../support/fakes.ts";

const usageOf = (fresh: number) => ({ fresh, cacheWrite: 0, cacheRead: 0, output: 0 });
const turn = (model: string) => ({ kind: "turn", agent: "claude", model, usage: usageOf(1e6) }) as const;

const afterTwoTurns = (needs: object) =>
  Effect.gen(function* () {
    const [thread, files] = [yield* Thread, new Map<string, string>()];
    const ledger = threadLedgerOf({
      thread,
      store: memoryStore(files),
      session: { identity: Effect.succeed({ threadId: "t1", project: "/project" }) } as any,
      subagent: "a1",
      prices: Effect.succeed(new Map([["ours", { input: 3, output: 9 }]])),
      recorder: makeRecorder(),
      ...needs,
    });
    yield* Effect.forEach([turn("ours"), turn("unknown")], ledger.record);
    const lines = [...files.values()].flatMap((text) => text.trim().split("\n"));
    return { spent: (yield* Ref.get(thread)).spent, records: lines.map((line) => JSON.parse(line)) };
  }).pipe(Effect.provide(layer), Effect.runPromise);

it("records each call under its project, thread and subagent", async () => {
  const place = { project: "/project", thread: "t1", subagent: "a1" };
  expect((await afterTwoTurns({})).records).toMatchObject([place, place]);
});

it("adds up what was spent at the user's prices while recording is off, and names what has no price", async () => {
  expect(await afterTwoTurns({ recorder: undefined })).toEqual({
    spent: { usd: 3, unpricedModels: ["unknown"] },
    records: [],
  });
});

it("loses no record when the host cannot name the project", async () => {
  const { records } = await afterTwoTurns({ session: { identity: Effect.fail(new Error("gone")) } });
  expect(records).toMatchObject([{ project: "" }, { project: "" }]);
});

it("finds a compaction's second call, even of the same size, and nothing older, unbilled or of another purpose", () => {
  const call = (id: string, at: number, fresh: number, purpose = "compaction"): any => ({
    id,
    at,
    purpose,
    usage: usageOf(fresh),
  });
  const calls = [call("old", 1, 7), call("a", 5, 7), call("b", 6, 7), call("free", 7, 0), call("c", 8, 9, "side-call")];
  expect(unreportedOf(calls, 5, [7]).map(({ id }) => id)).toEqual(["b"]);
});
