import { describe, expect, it } from "@effect/vitest";
import * as FastCheck from "effect/FastCheck";
import { cacheBreakOf } from "../../../src/core/measure/cache-break.ts";
import { measurementOf, pairsOf } from "../../../src/core/measure/measurement.ts";
import { partsOf } from "../../../src/core/measure/parts.ts";
import { type Prompt, sizesOf } from "../../../src/core/measure/request.ts";

const { array, boolean, constantFrom, oneof, record, string } = FastCheck;
const text = array(oneof(string({ unit: "binary" }), constantFrom("# Memory", "# Environment"))).map((it) =>
  it.join("\n"),
);
const content = oneof(text, array(record({ type: constantFrom("text"), text }), { maxLength: 3 }));
const messages = array(record({ role: constantFrom("user", "assistant", "system"), content }), { maxLength: 4 });
const prompts = record({
  model: string(),
  tools: array(record({ name: string(), description: string(), defer_loading: boolean() })),
  system: content,
  messages,
});

const block = (words: string, more = {}) => ({ type: "text", text: words, ...more });
const BASE: Prompt = {
  model: "m",
  tools: [{ name: "Bash" }, { name: "Read" }],
  system: [block("x-anthropic-billing-header: 1"), block("It is Monday.")],
  messages: [{ role: "user", content: [block("hi", { cache_control: {} })] }],
};

describe("parts", () => {
  it.prop("add up to the request's exact size, largest first", [prompts], ([prompt]) => {
    const parts = partsOf(prompt);
    expect(measurementOf(parts).chars).toEqual(sizesOf(prompt));
    expect(parts).toEqual(parts.toSorted((a, b) => b.chars - a.chars));
  });

  it("pair up by name, with 0 for a side that lacks one", () => {
    const pairs = pairsOf(partsOf(BASE), partsOf({ ...BASE, tools: [{ name: "Bash" }, { name: "new" }] }));
    expect(pairs).toContainEqual({ area: "tools", name: "Read", stock: 15, ours: 0 });
    expect(pairs).toContainEqual({ area: "tools", name: "new", stock: 0, ours: 14 });
  });

  it("give tokens as an estimate unless the API reported them", () => {
    expect(measurementOf(partsOf(BASE)).isEstimate).toBe(true);
    const usage = { fresh: 1, cacheWrite: 2, cacheRead: 4, output: 8 };
    expect(measurementOf(partsOf(BASE), usage)).toMatchObject({ tokens: 7, isEstimate: false });
  });
});

describe("a cache break", () => {
  it.prop("is never a thread that grows, or is rewound", [prompts, messages], ([prompt, more]) => {
    const longer = { ...prompt, messages: [...prompt.messages, ...more] };
    expect([cacheBreakOf(prompt, longer), cacheBreakOf(longer, prompt)]).toEqual([undefined, undefined]);
  });

  it.each([
    ["a moved cache marker", { messages: [{ role: "user", content: "hi" }] }],
    ["a deferred tool", { tools: [{ name: "Bash" }, { name: "Web", defer_loading: true }, { name: "Read" }] }],
    ["the billing line", { system: [block("x-anthropic-billing-header: 2"), block("It is Monday.")] }],
  ])("is not %s", (_, changed) => {
    expect(cacheBreakOf(BASE, { ...BASE, ...changed })).toBeUndefined();
  });

  it.each([
    ["model", "changed", { model: "other" }],
    ["tool Read", "changed", { tools: [{ name: "Bash" }, { name: "Read", description: "!" }], system: "Other." }],
    ["tool Bash", "removed", { tools: [{ name: "Read" }] }],
    ["tool Edit", "added", { tools: [...BASE.tools, { name: "Edit" }] }],
    ["tool Read", "moved", { tools: BASE.tools.toReversed() }],
    ["message 1 (user), block 1", "changed", { messages: [{ role: "user", content: "ho" }] }],
  ])("names %s as %s", (name, change, changed) => {
    expect(cacheBreakOf(BASE, { ...BASE, ...changed })).toMatchObject({ block: name, change });
  });

  it("quotes the place where the two differ", () => {
    const withDay = (day: string) => ({ ...BASE, system: `${"Long. ".repeat(99)}It is ${day}.` });
    const found = cacheBreakOf(withDay("Monday"), withDay("Friday"));
    expect(found).toMatchObject({ block: "system block 1", was: expect.stringContaining("It is Monday") });
    expect(found?.now).toContain("It is Friday");
  });
});
