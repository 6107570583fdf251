import { it } from "@effect/vitest";
import * as FastCheck from "effect/FastCheck";
import { expect } from "vitest";
import { NO_USAGE } from "../../../src/core/domain/usage.ts";
import { makeAudit } from "../../../src/core/measure/audit/audit.ts";
import { makeSeenReplies } from "../../../src/core/measure/audit/seen-replies.ts";
import { recapOf } from "../../../src/core/readers/history/recap.ts";
import { named } from "../../support/served.ts";

const reply = (id, usage, more = {}) => ({
  kind: "reply",
  id,
  at: 1_000,
  model: "claude-opus-5-5",
  purpose: "turn",
  usage: { ...NO_USAGE, ...usage },
  ...more,
});
const result = (tool, text, more = {}) => ({
  kind: "tool-result",
  call: { kind: "tool-call", id: "call", tool, input: {} },
  text,
  images: 0,
  isError: false,
  runs: [],
  ...more,
});

const auditOf = (...threads) => {
  const audit = makeAudit({ sinceMs: 0, overrides: new Map() });
  for (const [at, events] of threads.entries()) {
    const thread = audit.begin({ kind: "thread", agent: "claude", id: `t${at}`, project: "/p", isSubagent: false });
    events.forEach(thread.take);
    thread.end();
  }
  return audit.report();
};

const anyEvent = FastCheck.oneof(
  FastCheck.tuple(FastCheck.nat(20), FastCheck.integer({ min: 1, max: 50_000 }), FastCheck.nat(900)).map(
    ([id, fresh, output]) => reply(`r${id}`, { fresh: fresh + id, output }),
  ),
  FastCheck.nat(9_000).map((chars) => result("Read", "x".repeat(chars))),
  FastCheck.nat(9_000).map((chars) => ({ kind: "host-text", chars })),
  FastCheck.constant({ kind: "compaction" }),
);

it.prop(
  "counts each reply once at its largest, in any order of files, and shares out exactly the total input",
  [FastCheck.array(FastCheck.array(anyEvent, { maxLength: 30 }), { maxLength: 4 })],
  ([threads]) => {
    const largest = new Map();
    for (const { kind, id, usage } of threads.flat()) {
      if (kind === "reply") largest.set(id, Math.max(largest.get(id) ?? 0, usage.fresh + usage.output));
    }
    const { totals, context } = auditOf(...threads);
    expect(totals.calls).toBe(largest.size);
    expect(totals.totalInput + totals.output).toBe([...largest.values()].reduce((sum, size) => sum + size, 0));
    expect(context.parts.reduce((sum, { tokens }) => sum + tokens, 0)).toBe(totals.totalInput);
  },
);

it("remembers every reply as its table grows", () => {
  const seen = makeSeenReplies();
  const ids = Array.from({ length: 5_000 }, (_, at) => `msg_${at}`);
  expect(ids.filter((id, output) => seen(id, { ...NO_USAGE, output }))).toEqual([]);
  expect(ids.filter((id, output) => seen(id, NO_USAGE)?.output !== output)).toEqual([]);
});

it("charges a result to every request that carried it, until a compaction", () => {
  const { context } = auditOf([
    reply("a", { fresh: 10_000 }),
    result("Grep", "x".repeat(16_000)),
    reply("b", { fresh: 15_000 }),
    reply("c", { fresh: 15_000 }),
    { kind: "compaction" },
    { kind: "summary", text: "x".repeat(2_000) },
    reply("d", { fresh: 10_500 }),
  ]);
  expect(named(context.parts, "start").tokens).toBe(40_000);
  expect(named(context.parts, "Grep results").tokens / 10_000).toBeCloseTo(1, 1);
});

it("calls growth that the transcript cannot account for unexplained", () => {
  const { context } = auditOf([reply("a", { fresh: 1_000 }), result("Read", "x"), reply("b", { fresh: 9_000 })]);
  expect(named(context.parts, "unexplained").tokens).toBeGreaterThan(7_900);
});

const prefixWith = (description) => ({
  kind: "request",
  prefix: { system: "", tools: [{ name: "Bash", description }] },
});

it.each([
  ["a pause of over 5 minutes", [], { at: 400_000 }],
  ["tool Bash was changed", [prefixWith("new")], {}],
  ["an earlier message was changed", [{ ...prefixWith("old"), changedMessage: 3 }], {}],
  ["not in the transcript", [], {}],
  [undefined, [{ kind: "compaction" }], {}],
])("names a cache break: %s", (name, between, more) => {
  const first = [prefixWith("old"), reply("a", { cacheWrite: 20_000 })];
  const { cacheBreaks } = auditOf([...first, ...between, reply("b", { cacheRead: 5_000, cacheWrite: 16_000 }, more)]);
  expect(cacheBreaks.top).toEqual(name ? [{ name, count: 1, tokens: 15_000 }] : []);
});

it("sees no break where the provider has no cache", () => {
  expect(auditOf([reply("a", { fresh: 20_000 }), reply("b", { fresh: 21_000 })]).cacheBreaks.count).toBe(0);
});

it("counts a read as a repeat only while the same text is still in the context", () => {
  const reads = ["one", "one", "two", { kind: "compaction" }, "two"].flatMap((text, at) =>
    typeof text === "string" ? [result("Read", text, { readPath: "/a" }), reply(`r${at}`, { fresh: 100 })] : [text],
  );
  expect(auditOf([reply("first", { fresh: 100 }), ...reads]).repeatReads.count).toBe(1);
});

it("keeps secrets out of the report", () => {
  const key = `sk-ant-api03-${"a1B2".repeat(12)}`;
  const runs = [{ command: `curl -H "x-api-key: ${key}"`, exitCode: 0, output: "x".repeat(8_000) }];
  const output = result("exec", runs[0].output, { runs });
  const [{ subject }] = auditOf([reply("a", { fresh: 1 }), output, reply("b", { fresh: 2 })]).largestOutputs;
  expect(subject).toMatch(/^curl/);
  expect(subject).not.toContain(key);
});

it.each([
  ["Fixed.\n\n## Summary\n- a", "## Summary\n- a"],
  ["Done. Here’s what I changed:\r\n- a", "Here’s what I changed:\r\n- a"],
  ["Done.\r\n**Changes made:**\r\n- a", "**Changes made:**\r\n- a"],
  ["The summary field was null, so I set it.", undefined],
  ["Summary rows are now sorted.", undefined],
])("finds the recap in %j", (text, recap) => {
  expect(recapOf(text)).toBe(recap);
});

it("splits what the model wrote into thinking, edit bodies, other inputs and prose", () => {
  const call = (tool, chars) => ({ kind: "tool-call", id: tool, tool, input: { text: "x".repeat(chars) } });
  const { context } = auditOf([
    reply("a", { fresh: 10_000, output: 4_000 }),
    { kind: "thinking", chars: 0 },
    { kind: "text", role: "assistant", text: "x".repeat(340) },
    call("Write", 3_820),
    call("Bash", 620),
    reply("b", { fresh: 14_000 }),
  ]);
  expect(Object.fromEntries(context.parts.map(({ name, tokens }) => [name, tokens]))).toEqual({
    start: 20_000,
    thinking: 2_700,
    "edit bodies": 1_000,
    "other call inputs": 200,
    prose: 100,
  });
});

it("takes what a rewind took back out of the context, and nothing else", () => {
  const prompt = { kind: "text", role: "user", text: "" };
  const { context } = auditOf([
    reply("a", { fresh: 10_000 }),
    result("Read", "x".repeat(3_940)),
    reply("b", { fresh: 11_000 }),
    prompt,
    result("Grep", "x".repeat(3_940)),
    reply("c", { fresh: 12_015 }),
    { kind: "rewind", prompts: 1 },
    reply("d", { fresh: 11_000 }),
  ]);
  expect(["Read results", "Grep results"].map((name) => named(context.parts, name).tokens)).toEqual([3_000, 1_000]);
});

it("shares the cost among the parts, output and cache rewrites", () => {
  // With no price, a write weighs 1.25, a read 0.1 and output 5.
  const { costParts } = auditOf([
    reply("a", { cacheWrite: 8_000 }, { model: "new" }),
    reply("b", { cacheWrite: 8_000, output: 1_000 }, { model: "new" }),
  ]);
  expect(costParts).toEqual([
    { name: "start", share: 10_800 / 25_000 },
    { name: "cache rewrites", share: 9_200 / 25_000 },
    { name: "output", share: 5_000 / 25_000 },
  ]);
});
