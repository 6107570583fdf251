import * as Effect from "effect/Effect";
import { expect, it } from "vitest";
import { sweep } from "../../src/ports/store.ts";
import { fakeStore } from "../support/fakes.ts";

it("makes room by removing its own oldest files, and never another program's", () => {
  const ours = ["9f2c1ab04d77e310.json", "0b9f6a52-3c1e-4d0a-9a57-6f1d2c8e7b43.json", "20261225T101500-4711.jsonl"];
  const files = new Map(["mainnet.json", ...ours].map((name) => [`chains/${name}`, ""]));
  Effect.runSync(Effect.provide(sweep("chains", { kept: 1 }), fakeStore(files)));
  expect([...files.keys()]).toEqual(["chains/mainnet.json", `chains/${ours[2]}`]);
});
