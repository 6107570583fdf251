import * as Effect from "effect/Effect";
import { expect, it } from "vitest";
import { makeLeanStart } from "../../../src/core/thread/lean-start.ts";
import { fakeLedger } from "../../support/fakes.ts";

const TOOLS = ["ToolSearch", "Agent", "Bash"];
const STOCK = [{ id: "lean_body", text: "The host's own rules.", scope: "shared" as const }];
const composing = {
  model: "claude-opus-5-6",
  tools: TOOLS,
  outputStyle: null,
  disableCompact: undefined,
  isSent: true,
};

const opened = (isNew: boolean, leanKeepTools: string[] = []) => {
  const lean = makeLeanStart({ leanKeepTools, handoff: false });
  lean.open(isNew);
  return lean;
};
const described = (lean, name: string): any =>
  Effect.runSync(lean.describe({ name, isLoaded: true }, { description: "x".repeat(100) }, Effect.succeed(TOOLS)));
const recorded = (lean) => {
  const entries = [];
  Effect.runSync(Effect.provide(lean.recordSaving, fakeLedger(entries)));
  return entries;
};

it("keeps a thread's first choice of text when the model changes, and chooses anew for the next thread", () => {
  const lean = opened(true);
  const first = lean.compose(STOCK, composing);
  const onHaiku = { ...composing, model: "claude-haiku-5-5" };
  expect(lean.compose(STOCK, onHaiku)).toEqual(first);
  lean.open(true);
  expect(lean.compose(STOCK, onHaiku)).not.toEqual(first);
});

it("lets a prompt that is only measured choose nothing", () => {
  const lean = opened(true);
  const measured = lean.compose(STOCK, { ...composing, model: "claude-haiku-5-5", isSent: false });
  expect(lean.compose(STOCK, composing)).not.toEqual(measured);
});

it("names the deferred tools in ToolSearch's description only where no prompt of ours does", () => {
  const lean = opened(true);
  expect(described(lean, "ToolSearch").description).toContain("- Agent:");
  lean.compose(STOCK, composing);
  expect(described(lean, "ToolSearch").description).not.toContain("- Agent:");
});

it("defers a tool unless the user keeps it", () => {
  expect(described(opened(true), "Agent").isDeferred).toBe(true);
  expect(described(opened(true, ["agent"]), "Agent").isDeferred).toBeUndefined();
});

it("counts each cut once, and records the sum once", () => {
  const lean = opened(true);
  for (const name of ["Agent", "Agent", "Bash"]) described(lean, name);
  expect(recorded(lean)).toEqual([{ kind: "lean-start", hostChars: 200, shownChars: 100 }]);
  expect(recorded(lean)).toEqual([]);
});

it("claims nothing for a resumed thread, and cuts its attachments again only after a compaction", () => {
  const lean = opened(false);
  described(lean, "Agent");
  expect(recorded(lean)).toEqual([]);
  expect(lean.status()[0]).toContain("resumed");
  lean.compacted();
  expect(lean.status()[0]).toBe("on");
});
