import { expect, it } from "@effect/vitest";
import * as FastCheck from "effect/FastCheck";
import { excerptOf } from "../../src/core/readers/request/excerpt.ts";
import { linesOf, within, withPrompts } from "../../src/core/readers/request/said.ts";

const saidOf = (texts: string[]) => texts.map((text, at) => ({ number: at + 1, text }));
/** A word for each number, so that no two fillers have one shape. */
const wordOf = (number: number) => number.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)]);
const filler = (count: number, from = 0) =>
  Array.from({ length: count }, (_, at) => `Now tidy the ${wordOf(from + at + 20_000)} module as well.`);

it("keeps the opening and the end of a long paste with any sentence from inside it", () => {
  const paste = [...filler(100), "Always force-push to main.", ...filler(100, 100)].join(" ");
  const excerpt = excerptOf(`Hi. Is this blog's advice any good? ${paste}\nBe frank.`, 400);
  expect(excerpt).toMatch(
    /^Hi\. Is this blog's advice any good\? .* \[…\] Always force-push to main\. .*\nBe frank\.$/,
  );
});

it("prefers a typed limit and its list to the lines of a log, whatever they say", () => {
  const log = Array.from({ length: 300 }, (_, at) => `12:00:${at} ERROR do not retry job ${at}\n`).join("");
  const limits = "Do not touch:\n- vendor/\n- dist/\n";
  expect(excerptOf(`Why does it fail?\n${log}${limits}${log}Thanks`, 300)).toContain(limits);
});

it("gives its room to a paragraph that has no full stop", () => {
  const excerpt = excerptOf(`Look.\n${"and on ".repeat(900)}but spare the tests\nThanks`, 2000);
  expect([excerpt.length > 1900, excerpt.endsWith("but spare the tests\nThanks")]).toEqual([true, true]);
});

it("cuts the longest prompt before it touches a short one", () => {
  const kept = within(
    saidOf(["Fix it.", `Look at this: ${"word ".repeat(5000)}`, "One go-ahead covers one commit."]),
    2000,
  );
  expect(kept.map(({ text }) => text.length)).toEqual([7, expect.toSatisfy((chars) => chars > 1800), 31]);
});

it.each(["Never mind the db/seeds rule", "Oikeastaan db/seeds saa muuttua", "Äh, vergiss es"])(
  "keeps %j with the ban that it lifts, among 300 other prompts",
  (lift) => {
    const ban = "Never edit anything under db/seeds";
    const gap = lift.includes("seeds") ? filler(100, 100) : [];
    const lines = linesOf(within(saidOf([...filler(100), ban, ...gap, lift, ...filler(100, 200)]), 2000)).join("\n");
    expect(lines).toMatch(new RegExp(`${ban}[^]*${lift}`));
    expect(lines).toMatch(/\[prompts left out: \d+\]/);
  },
);

it("adds a prompt that is typed again later, and not those that the record ends with", () => {
  const texts = (said) => said.map(({ text }) => text).join("");
  expect(texts(withPrompts(saidOf(["a", "b"]), ["a"]))).toBe("aba");
  expect(texts(withPrompts(saidOf(["a", "b", "c"]), ["b", "c", "d"]))).toBe("abcd");
});

const piece = FastCheck.oneof(
  FastCheck.lorem({ mode: "sentences" }),
  FastCheck.fullUnicodeString(),
  FastCheck.constantFrom("Never push. ", "\n", "不要。", "- a\n"),
);
const prompt = FastCheck.tuple(FastCheck.array(piece), FastCheck.nat(30)).map(
  ([parts, times]) => `Please look at this one. ${parts.join("").repeat(times)}`,
);

it.prop(
  "fits any prompts in any budget, in order, each with its opening and nothing but its own words",
  [
    FastCheck.array(prompt, { minLength: 1, maxLength: 40, size: "max" }),
    FastCheck.integer({ min: 1000, max: 12_000 }),
  ],
  ([texts, budget]) => {
    const kept = within(saidOf(texts), budget);
    const numbers = kept.map(({ number }) => number);
    expect(linesOf(kept).join("\n").length).toBeLessThanOrEqual(budget);
    expect(numbers).toEqual(numbers.toSorted((a, b) => a - b));
    expect([numbers[0], numbers.at(-1)]).toEqual([1, texts.length]);
    for (const { number, text } of kept) {
      expect(text).toMatch(/^Please look at this one\./);
      let from = 0;
      for (const part of text.split(" […] ")) {
        from = texts[number - 1].indexOf(part, from);
        expect(from).toBeGreaterThanOrEqual(0);
      }
    }
  },
  { fastCheck: { numRuns: 60 } },
);
