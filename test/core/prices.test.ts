import { it } from "@effect/vitest";
import { calcPrice } from "@pydantic/genai-prices";
import * as FastCheck from "effect/FastCheck";
import { expect } from "vitest";
import { addBills, billOf, costTextOf, reportOf } from "../../src/core/domain/bill.ts";
import { momentOf } from "../../src/core/domain/calendar.ts";
import { costOf } from "../../src/core/domain/prices.ts";
import { countsOf, NO_USAGE } from "../../src/core/domain/usage.ts";

const using = (counts) => ({ ...NO_USAGE, ...counts });

it("prices 22,528 tokens in and 4,309 out on Opus 5.5 at $0.176292", () => {
  expect(costOf("claude-opus-5-5", using({ fresh: 22_528, output: 4_309 }))).toBe(0.176292);
});

const count = FastCheck.nat(150_000);
const models = ["claude-opus-4-6", "claude-haiku-5-5", "claude-sonnet-4-5-20250929", "gpt-5.5", "gpt-5.6-luna"];

it.prop(
  "agrees with the library that the table comes from, at any size and on any day",
  [
    FastCheck.constantFrom(...models),
    FastCheck.record({ fresh: count, cacheWrite: count, cacheRead: count, output: count }),
    FastCheck.integer({ min: Date.parse("2026-01-01"), max: Date.parse("2027-01-01") }),
  ],
  ([model, usage, at]) => {
    const counts = {
      input_tokens: countsOf(usage).totalInput,
      cache_write_tokens: usage.cacheWrite,
      cache_read_tokens: usage.cacheRead,
      output_tokens: usage.output,
    };
    expect(costOf(model, usage, { at })).toBeCloseTo(
      calcPrice(counts, model, { timestamp: new Date(at) }).total_price,
      9,
    );
  },
);

it.each([
  "us.anthropic.claude-haiku-4-5-20251001-v1:0",
  "global.anthropic.claude-haiku-4-5-20251001-v1:0",
  "eu.anthropic.claude-opus-4-6-v1",
  "anthropic.claude-opus-5-5",
  "global.anthropic.claude-sonnet-5-5",
  "us.anthropic.claude-sonnet-4-20250514-v1:0",
  "us.anthropic.claude-opus-4-1-20250805-v1:0",
  "anthropic.claude-3-5-haiku-20241022-v1:0",
  "arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.anthropic.claude-sonnet-4-5-20250929-v1:0",
  "us.openai.gpt-6-luna",
])("prices %s as the library's table for Bedrock does", (model) => {
  const listed = calcPrice({ input_tokens: 9_000, output_tokens: 700 }, model, { providerId: "aws" }).total_price;
  expect(costOf(model, using({ fresh: 9_000, output: 700 }))).toBeCloseTo(listed, 9);
});

it("prices a Bedrock id that is newer than the library, and no profile that hides its model", () => {
  expect(costOf("us.anthropic.claude-opus-5-6[1m]", using({ output: 1e6 }))).toBeCloseTo(22);
  const profile = "arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/a1b2c3";
  expect(costOf(profile, using({ output: 1 }))).toBe("unpriced");
});

it("applies a tier to one large request, and not to a sum of small ones", () => {
  const usage = using({ fresh: 200_000 });
  expect(costOf("claude-haiku-5-5", usage)).toBeCloseTo(0.1);
  expect(costOf("claude-haiku-5-5", usage, { isSum: true })).toBeCloseTo(0.02);
});

it("charges more for the part of a cache write that is kept for an hour", () => {
  expect(costOf("claude-opus-5-5[1m]", using({ cacheWrite: 1e6 }), { hourCacheWrite: 5e5 })).toBe(6.5);
});

it.each(["claude-opus-9", "claude-opus-5-50", "opus", "constructor", ""])("does not guess a price for %j", (model) => {
  expect(costOf(model, using({ fresh: 1 }))).toBe("unpriced");
});

it("puts the user's price first, and assumes no cache discount that they did not give", () => {
  const overrides = new Map([["claude-opus-5-5", { input: 1, output: 2 }]]);
  expect(costOf("Claude-Opus-5-5", using({ cacheRead: 1e6, output: 1e6 }), { overrides })).toBe(3);
});

it("never shows what has no price as free", () => {
  const unknown = billOf("new-model", using({ fresh: 10 }), {});
  const mixed = addBills(unknown, billOf("claude-opus-5-5", using({ fresh: 1e6 }), {}));
  expect(reportOf(unknown)).toMatchObject({ costUsd: null, unpricedModels: ["new-model"] });
  expect(costTextOf(unknown.usd, unknown.unpricedModels)).toBe("unpriced");
  expect(costTextOf(mixed.usd, mixed.unpricedModels)).toBe("$4.00 + unpriced");
  expect(costTextOf(0.004, [])).toBe("<$0.01");
});

const now = new Date(2026, 11, 10, 15).getTime();

it.each([
  ["12h", now - 12 * 3_600_000],
  [" 2 Weeks", now - 14 * 86_400_000],
  ["yesterday", new Date(2026, 11, 9).getTime()],
  ["2026-12-01", new Date(2026, 11, 1).getTime()],
  ["2026-12-01T08:30:00Z", Date.UTC(2026, 11, 1, 8, 30)],
  ["2026-02-30", undefined],
  ["2026-12-01T25:00", undefined],
  ["01/12/2026", undefined],
  ["7", undefined],
  ["3m", undefined],
])("reads the moment %j, or refuses it", (text, ms) => {
  expect(momentOf(text, now)).toBe(ms);
});
