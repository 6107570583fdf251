import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";

const FILES = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".md"));

/** Long enough that two texts share it only when one repeats the other. */
const RUN_WORDS = 7;

const runsOf = (text: string) =>
  text.split(/[.!?:;](?:\s|$)|\n/).flatMap((sentence) => {
    const words = sentence.toLowerCase().match(/[\p{L}\p{N}']+/gu) ?? [];
    if (words.length < 5) return [];
    return Array.from({ length: Math.max(1, words.length - RUN_WORDS + 1) }, (_, at) =>
      words.slice(at, at + RUN_WORDS).join(" "),
    );
  });

const repeatsIn = (texts: [string, string][]) => {
  const places = new Map<string, string[]>();
  for (const [name, text] of texts)
    for (const run of new Set(runsOf(text))) places.set(run, [...(places.get(run) ?? []), name]);
  return [...places].filter(([, names]) => names.length > 1).map(([run, names]) => `"${run}": ${names.join(", ")}`);
};

// The subagents' verification line is the section's own file, which the variants import. Within one file, a line may
// recur in the alternatives for different modes of the host, of which one is sent.
it("holds no rule's text in two places, across every prompt, the output style and auto mode's list", () => {
  expect(FILES).toContain("adapters/mod/assets/output-styles/plain.md");
  expect(repeatsIn(FILES.map((name) => [name, readFileSync(`src/${name}`, "utf8")]))).toEqual([]);
});

it("would catch a rule that was copied with other capitals and a new ending", () => {
  const rule = "Run the tests before you say that it works.";
  expect(
    repeatsIn([
      ["a", rule],
      ["b", "- run the tests before you say THAT you are done"],
    ]),
  ).toHaveLength(1);
});

it("keeps the output style to a role, a tone and a format", () => {
  const body = readFileSync("src/adapters/mod/assets/output-styles/plain.md", "utf8").split("---")[2];
  expect(body.replace(/<(role|tone|format)>[^<]*<\/\1>/g, "").trim()).toBe("");
});
