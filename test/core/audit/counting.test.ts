import { describe, expect, it } from "vitest";
import { auditOfRows } from "../../support/transcripts.ts";

const placeAt = (second) => ({ sessionId: "s", cwd: "/p", timestamp: new Date(1_796e9 + second * 1_000) });
const prompt = (second) => ({ ...placeAt(second), type: "user", message: { content: "go on" } });
const result = (second) => ({
  ...placeAt(second),
  type: "user",
  message: { content: [{ type: "tool_result", tool_use_id: "t", content: "done" }] },
});
const block = (second, input, output = 10, { stop = "end_turn", ...more }: any = {}) => ({
  ...placeAt(second),
  type: "assistant",
  message: {
    id: "m",
    model: "a",
    content: [],
    stop_reason: stop,
    usage: { input_tokens: input, output_tokens: output },
  },
  ...more,
});
const open = { stop: null };

describe("behind a gateway that repeats message.id", () => {
  it.each([
    ["prompts between", [block(1, 1_000), prompt(2), block(3, 2_000), prompt(4), block(5, 3_000)], 3, 6_000],
    ["nothing between", [block(1, 1_000), block(1, 2_000), block(1, 3_000)], 3, 6_000],
    ["results between", [block(1, 1_000, 1, open), result(2), block(3, 2_000, 1, open)], 2, 3_000],
    ["requests of one size", [block(1, 1_000), prompt(2), block(3, 1_000)], 2, 2_000],
    ["request ids", [block(1, 1_000, 1, { requestId: "a" }), block(1, 1_000, 1, { requestId: "b" })], 2, 2_000],
    ["blocks with a result between", [block(1, 1_000, 1, open), result(2), block(3, 1_000, 50)], 1, 1_000],
    ["input that comes with the last block", [block(1, 0, 1, open), block(2, 1_000, 50)], 1, 1_000],
    ["input that grows within a reply", [block(1, 1_000, 1, open), block(2, 2_500, 50)], 1, 2_500],
  ])("counts each request once, in a fork's copy too: %s", async (_, rows, calls, totalInput) => {
    const { totals } = await auditOfRows({ "a.jsonl": rows, "fork.jsonl": rows });
    expect(totals).toMatchObject({ calls, totalInput });
  });

  it("counts the like requests of two threads apart", async () => {
    const { totals } = await auditOfRows({ "a.jsonl": [block(1, 1_000)], "b.jsonl": [block(60, 1_000)] });
    expect(totals.totalInput).toBe(2_000);
  });
});

it.each([
  ["1.0.128", 1],
  ["2.1.9", 1],
  ["2.1.52", 1],
  ["2.1.53", 0],
  ["2.1.358", 0],
  [undefined, 0],
])("marks the output that Claude Code %s logged as too low in %i replies", async (version, calls) => {
  const rows = [block(1, 1_000, 1, { version }), block(2, 1_000, 1, { version })];
  expect((await auditOfRows({ "a.jsonl": rows })).lowOutputCalls).toBe(calls);
});

describe("a Codex fork that opens with a copy of its parent", () => {
  const rowsOn = (day, rows) => rows.map((row) => ({ ...row, timestamp: `2026-12-${day}T12:00:00Z` }));
  const meta = (id, cwd, forked_from_id?) => ({ type: "session_meta", payload: { id, cwd, forked_from_id } });
  const used = (last, total) => ({
    type: "event_msg",
    payload: {
      type: "token_count",
      info: { last_token_usage: { input_tokens: last }, total_token_usage: { input_tokens: total } },
    },
  });
  const parent = [meta("parent", "/old"), used(1_000, 1_000), used(2_000, 3_000)];
  const fork = [meta("fork", "/new", "parent"), ...parent, used(4_000, 7_000)];
  const files = {
    "rollout-1.jsonl": rowsOn("01", parent),
    "rollout-2.jsonl": rowsOn("10", fork),
    "rollout-3.jsonl": rowsOn("20", [meta("second", "/new", "fork"), ...fork, used(8_000, 15_000)]),
  };

  it.each([
    ["everything", {}, 15_000],
    ["the time since the parent", { sinceMs: Date.parse("2026-12-05") }, 12_000],
    ["the time since the first fork", { sinceMs: Date.parse("2026-12-15") }, 8_000],
    ["the forks' project", { hasProject: (project) => project === "/new" }, 12_000],
  ])("is billed for its own requests alone, in an audit of %s", async (_, narrowed, totalInput) => {
    expect((await auditOfRows(files, narrowed)).totals.totalInput).toBe(totalInput);
  });
});
