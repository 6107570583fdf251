import * as v from "valibot";
import { Count, listOf } from "../../domain/decode.ts";
import { redact } from "../secrets/redact.ts";
import { excerptOf, hasCue, sentencesOf, shapeOf, termsOf } from "./excerpt.ts";

/** The user's prompts, oldest first. They are numbered from 1, so a missing number is a prompt that was left out. */
export const Said = listOf(v.object({ number: Count, text: v.string() }));
export type Said = v.InferOutput<typeof Said>;

/** Whole prompts are left out only once each is down to this, which holds an opening, an end and a sentence or two. */
const LEAST_CHARS = 400;
/** A prompt's tags, and the line that counts those left out before it. */
const FRAME_CHARS = 40;

const costOf = (said: Said, cap: number): number =>
  said.reduce((sum, { text }) => sum + Math.min(text.length, cap) + FRAME_CHARS, 0);

/**
 * For each prompt, the uncommon words of the earlier sentences that have a cue. What comes back to such a word may take
 * that sentence back, in any wording or language.
 */
const subjectsOf = (said: Said): ReadonlyArray<ReadonlySet<string>> => {
  const terms = said.map(({ text }) => new Set(termsOf(text)));
  const uses = new Map<string, number>();
  for (const term of terms.flatMap((own) => [...own])) uses.set(term, (uses.get(term) ?? 0) + 1);
  const raised = new Set<string>();
  return said.map(({ text }, at) => {
    const shared = new Set([...(terms[at] ?? [])].filter((term) => raised.has(term)));
    for (const term of sentencesOf(text).filter(hasCue).flatMap(termsOf))
      if ((uses.get(term) ?? 0) <= Math.max(3, said.length / 10)) raised.add(term);
    return shared;
  });
};

/**
 * Lower is kept first: the first prompt and the last; the newest, and those that return to the first; those that may set
 * or lift a limit; the others; and last of all one that is typed again later, but for its numbers.
 */
const ranksOf = (said: Said, subjects: ReadonlyArray<ReadonlySet<string>>, maxChars: number): ReadonlyArray<number> => {
  const opening = new Set(termsOf(said[0]?.text ?? ""));
  const lastOfShape = new Map(said.map(({ text }, at) => [shapeOf(text), at]));
  const recent = said.findLastIndex((_, at) => costOf(said.slice(at), LEAST_CHARS) > maxChars / 4);
  return said.map(({ text }, at) => {
    const shared = [...(subjects[at] ?? [])];
    if (at === 0 || at === said.length - 1) return 0;
    if (at > recent || at === 1 || shared.some((term) => opening.has(term))) return 1;
    // "Scratch that" names nothing, and only follows what it takes back.
    const rank = hasCue(text) || shared.length > 0 || hasCue(said[at - 1]?.text ?? "") ? 2 : 3;
    return lastOfShape.get(shapeOf(text)) === at ? rank : rank + 2;
  });
};

/** The places of the prompts that find room. In each rank the newer goes first, so that words outlive what they overrode. */
const chosenOf = (
  said: Said,
  ranks: ReadonlyArray<number>,
  maxChars: number,
  maxCount: number,
): ReadonlySet<number> => {
  let room = maxChars;
  const ranked = [...said.keys()].sort((a, b) => (ranks[a] ?? 0) - (ranks[b] ?? 0) || b - a);
  return new Set(
    ranked.slice(0, maxCount).filter((at) => {
      room -= costOf(said.slice(at, at + 1), LEAST_CHARS);
      return room >= 0 || ranks[at] === 0;
    }),
  );
};

/** The prompts in `maxChars`, tags included: whole if they fit, else with the longest cut first, else with some left out. */
export const within = (said: Said, maxChars: number, maxCount = said.length): Said => {
  if (costOf(said, maxChars) <= maxChars && said.length <= maxCount) return said;
  const subjects = subjectsOf(said);
  const chosen = chosenOf(said, ranksOf(said, subjects, maxChars), maxChars, maxCount);
  const kept = said.filter((_, at) => chosen.has(at));
  let cap = 0;
  for (let step = 2 ** 16; step >= 1; step /= 2) if (costOf(kept, cap + step) <= maxChars) cap += step;
  return said.flatMap(({ number, text }, at) =>
    chosen.has(at) ? [{ number, text: excerptOf(text, cap, subjects[at]) }] : [],
  );
};

/** Five times what any reader is given, so that what is cut for one of them is still there for the next. */
export const KEPT_SAID = { charsEach: 12_000, chars: 60_000 };

/** Redacted first: half of a secret no longer looks like one. */
export const keptFormOf = (prompt: string): string => excerptOf(redact(prompt), KEPT_SAID.charsEach);

/** The record with more prompts. Those that it already ends with, as a compaction leaves them, are not added again. */
export const withPrompts = (said: Said, prompts: ReadonlyArray<string>): Said => {
  const texts = prompts.filter((text) => text !== "").map(keptFormOf);
  const from = said.findIndex((_, start) => said.slice(start).every(({ text }, at) => text === texts[at]));
  const next = (said.at(-1)?.number ?? 0) + 1;
  const added = texts.slice(from < 0 ? 0 : said.length - from).map((text, at) => ({ number: next + at, text }));
  return within([...said, ...added], KEPT_SAID.chars);
};

/** Quoted text that can neither close one of our tags nor pass for the host's own words. */
export const inertOf = (text: string): string => text.replace(/<(?=\/?(?:trimtab-|system-reminder|typed>))/gi, "&lt;");

export const typedOf = (text: string): string => `<typed>${inertOf(text)}</typed>`;

export const gapLinesOf = (number: number, previous: number): ReadonlyArray<string> =>
  number > previous + 1 ? [`[prompts left out: ${number - previous - 1}]`] : [];

/** Each prompt in a tag of its own, and a count wherever some are missing. `after` is the number of the one before them. */
export const linesOf = (said: Said, after = 0): ReadonlyArray<string> =>
  said.flatMap(({ number, text }, at) => [...gapLinesOf(number, said[at - 1]?.number ?? after), typedOf(text)]);

/** "Yes", "go on" and "try again" state no task. */
const FILLER =
  /^(?:(?:hi|hello|hey|yes|yep|ok|okay|sure|thanks|thank you|please|continue|go on|go ahead|keep going|carry on|do it|proceed|try again)[\s,.!]*){1,4}$/i;

/** The prompts as sections of Markdown, for a note or an advisor: the first, those between, and the latest. */
export const sectionsOf = (said: Said, maxChars: number, latestTitle: string): string => {
  const isStated = ({ text }: Said[number]): boolean => !FILLER.test(text);
  const stated = said.some(isStated) ? said.slice(said.findIndex(isStated), said.findLastIndex(isStated) + 1) : said;
  const [first, ...later] = within(stated, maxChars);
  if (first === undefined) return "";
  const between = linesOf(later, first.number).slice(0, -1);
  return [
    first.text,
    ...(between.length > 0
      ? [`## The user's next prompts, in order; later words override earlier ones\n${between.join("\n")}`]
      : []),
    ...later.slice(-1).map(({ text }) => `## ${latestTitle}\n${text}`),
  ].join("\n\n");
};
