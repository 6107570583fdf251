import * as Effect from "effect/Effect";
import { expect, it } from "vitest";
import { guardedModelOf } from "../../../src/core/ledger/guarded-model.ts";

it("counts a side call that was interrupted, with no usage", async () => {
  const entries = [];
  const model = guardedModelOf(
    { complete: () => Effect.never },
    { record: (entry) => Effect.sync(() => void entries.push(entry)) },
  );
  const call = model.complete({ purpose: "judge", model: "haiku", system: "", prompt: "", maxTokens: 1, timeoutMs: 1 });
  await Effect.runPromise(Effect.timeoutOption(call, 20));
  expect(entries).toEqual([{ kind: "side-call", purpose: "judge", model: "haiku", outcome: "interrupted" }]);
});
