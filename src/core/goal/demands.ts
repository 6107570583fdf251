import { type Shape, shapeOf, straightened } from "./command-shape.ts";
import * as Phrase from "./phrases.ts";
import { fleshOf, type Skeleton, SPAN } from "./spans.ts";

/** What a condition asks for: commands that must pass, and whatever else it says. */
export interface Demands {
  readonly commands: ReadonlyArray<string>;
  /** Empty when only connecting words are left. */
  readonly prose: string;
}

interface Placed {
  readonly at: number;
  readonly code: string;
  readonly shape: Shape;
}

/** The words from `start` to `end` say that `spans` must pass, and nothing else. */
interface Reading {
  readonly start: number;
  readonly end: number;
  readonly spans: ReadonlyArray<Placed>;
}

/** How far from a span its words are looked for, which also bounds each pattern's work. */
const REACH = 160;
const RANK: Readonly<Record<Shape, number>> = { never: 0, name: 1, likely: 2, sure: 3 };

const areAtLeast = (shape: Shape, spans: ReadonlyArray<Placed>): boolean =>
  spans.every((span) => RANK[span.shape] >= RANK[shape]);

/** Spans that stand in one list: "`a`, `b` and `c`", or one to a line. */
const listsOf = (text: string, spans: ReadonlyArray<Placed>): ReadonlyArray<ReadonlyArray<Placed>> => {
  const lists: Array<Array<Placed>> = [];
  for (const span of spans) {
    const list = lists.at(-1) ?? [];
    const joint = text.slice((list.at(-1)?.at ?? 0) + 1, span.at);
    if (list.length > 0 && joint.length < REACH && Phrase.JOINT.test(joint)) list.push(span);
    else lists.push([span]);
  }
  return lists;
};

/** Whether what follows `before` is the user's own demand, and not something reported, supposed or forbidden. */
const isAsserted = (before: string): boolean => {
  const sentence = before.split(/[.;!?]\s|(?<!:)\n(?! ?(?:[-*•]|\d+[.)]) )/).at(-1) ?? "";
  const [first = "", ...items] = sentence.split("\n");
  const heading = items.length > 0 && first.trimEnd().endsWith(":") ? first.replace(/done when/i, "") : "";
  const line = (items.at(-1) ?? first).replace(/done when/i, "");
  const clause = line.split(/,|\b(?:and|but|then|while)\b/i).at(-1) ?? "";
  const quotes = line.match(/["“”]/g) ?? [];
  return (
    !Phrase.UNASSERTED.test(`${heading} ${clause}`) &&
    !/\b(?:(?:says?|states?|claims?|explains?|mentions?) that|if|unless|whether)\b[^,]*$/i.test(line) &&
    quotes.length % 2 === 0
  );
};

/** Where the words that introduce the span at `at` start, if they put it at the head of a clause that is a demand. */
const startOf = (text: string, at: number): number | undefined => {
  const leadIn = Phrase.LEAD_IN.exec(text.slice(Math.max(0, at - REACH), at))?.[0] ?? "";
  const start = at - leadIn.length;
  const before = text.slice(0, start);
  const isPurpose =
    /\b(?:until|till|so)\b/i.test(leadIn) &&
    !/\b(?:not|never|don['’]t) (?:run|use)\b[^.,;]*$/i.test(before.slice(-REACH));
  const isHead = Phrase.OPENS_CLAUSE.test(leadIn) || Phrase.CLAUSE_START.test(before.slice(-REACH));
  return isHead &&
    (isAsserted(before) || (isPurpose && isAsserted(before.replace(/\b(?:without|when|how|why)\b/gi, ""))))
    ? start
    : undefined;
};

/** "`a` and `b` both exit 0". */
const byVerdict = (text: string, list: ReadonlyArray<Placed>): Reading | undefined => {
  const after = (list.at(-1)?.at ?? 0) + 1;
  const verdict = Phrase.VERDICT.exec(text.slice(after, after + REACH));
  if (verdict === null) return undefined;
  const { exits, passes, noun, pronoun } = verdict.groups ?? {};
  const end = after + verdict[0].length;
  const rest = text.slice(end, end + REACH);
  const isWhole = Phrase.CLAUSE_END.test(rest);
  const isPlain = exits !== undefined || passes !== undefined;
  if (Phrase.HEDGE.test(rest) || !(isWhole || (isPlain && Phrase.QUALIFIER.test(rest)))) return undefined;

  // In "it mentions `--dry-run` and `npm test` passes", the list is two clauses.
  const last = list.slice(-1);
  const line = list.filter(({ at }) => !text.slice(at, after).includes("\n"));
  for (const spans of Phrase.SINGULAR.test(verdict[0]) ? [list, line, last] : [list, line]) {
    const at = spans[0]?.at ?? 0;
    const start = startOf(text, at);
    if (start === undefined) continue;
    const isNamed = noun !== undefined || pronoun !== undefined || /\bthe $/i.test(text.slice(start, at));
    const isCalledCommand = /\bcommands?\b/i.test(text.slice(start, end));
    const least = exits || isCalledCommand ? "name" : passes && !isNamed ? "likely" : "sure";
    if (areAtLeast(least, spans)) return { start, end, spans };
  }
  return undefined;
};

/** "These must pass: `a`, `b`". */
const byHeading = (text: string, list: ReadonlyArray<Placed>): Reading | undefined => {
  const at = list[0]?.at ?? 0;
  const end = (list.at(-1)?.at ?? 0) + 1;
  const heading = Phrase.HEADING.exec(text.slice(Math.max(0, at - REACH), at))?.[0];
  if (heading === undefined || !Phrase.CLAUSE_END.test(text.slice(end, end + REACH))) return undefined;
  const start = startOf(text, at - heading.length);
  const least = heading.includes(":") ? "likely" : "sure";
  return start !== undefined && areAtLeast(least, list) ? { start, end, spans: list } : undefined;
};

/** A span with nothing said of it: the whole condition, or an item of a list that has no heading of its own. */
const byStandingAlone = (text: string, list: ReadonlyArray<Placed>): Reading | undefined => {
  const at = list[0]?.at ?? 0;
  const end = (list.at(-1)?.at ?? 0) + 1;
  const start = startOf(text, at);
  if (start === undefined) return undefined;
  const leadIn = text.slice(start, at);
  // "Run `x`" asks for it once, and a check runs every round.
  if (/\b(?:run|running|keep|have|see|the|make|get) $/i.test(leadIn)) return undefined;
  const before = text.slice(0, start);
  if (!hasClaim(before) && !hasClaim(text.slice(end))) {
    return areAtLeast(leadIn === "" ? "likely" : "sure", list) ? { start, end, spans: list } : undefined;
  }
  const isItem =
    /(?:^|\n) ?(?:[-*•]|\d+[.)]) (?:\[[ x]?\] )?$/.test(before.slice(-REACH)) &&
    /^[ .,;]*(?:\n|$)/.test(text.slice(end));
  const heading = before.replace(/(?:^|\n) ?(?:[-*•]|\d+[.)]) .*/g, "");
  return isItem && !hasClaim(heading) && areAtLeast("sure", list) ? { start, end, spans: list } : undefined;
};

const hasClaim = (words: string): boolean => /[\p{L}\p{N}\uE000]/u.test(words.replace(Phrase.CONNECTIVE, ""));

/** A list under a heading may end in an item that is a sentence: "- `a`\n- `README.md` is up to date". */
const readingsOf = (text: string, list: ReadonlyArray<Placed>): ReadonlyArray<Reading> => {
  const unsaid = (spans: ReadonlyArray<Placed>) => byHeading(text, spans) ?? byStandingAlone(text, spans);
  const said = byVerdict(text, list);
  const whole = said ?? unsaid(list);
  if (whole?.spans.length === list.length) return [whole];
  const lastAt = list.at(-1)?.at ?? 0;
  const above = list.filter(({ at }) => text.slice(at, lastAt).includes("\n"));
  return [above.length > 0 ? unsaid(above) : undefined, said].filter((reading) => reading !== undefined);
};

const LOOSE_START = /^(?:[\s.,;:!&+)•*—–-]|\d+[.)] |(?:and|but|then|plus|also)\b)+/i;
const LOOSE_END = /(?:[\s.,;:(&+•*—–-]|\n\d+[.)]|\b(?:and|but|then|plus|while|with)){1,12}$/i;

/** In doubt a span is only mentioned: it goes to the judge with the prose, and never to a shell. */
export const demandsOf = (skeleton: Skeleton): Demands => {
  const text = skeleton.text
    .replace(/\*\*|__/g, "")
    .replace(/["“‘'*_]\uE000["”’'*_]/g, SPAN)
    .replace(/[^\S\n]+/g, " ")
    .replace(/ ?\n\s*/g, "\n");
  const placed = [...text.matchAll(/\uE000/g)].map(({ index }, nth): Placed => {
    const code = straightened(skeleton.spans[nth]?.code ?? "");
    return { at: index, code, shape: shapeOf(code) };
  });
  const readings = listsOf(text, placed).flatMap((list) => readingsOf(text, list));
  const commands = readings.flatMap(({ spans }) => spans);

  const leftOver = [...readings, { start: text.length }]
    .map(({ start }, nth) => text.slice(readings[nth - 1]?.end ?? 0, start))
    .filter((words) => readings.length === 0 || hasClaim(words))
    .map((words) => (readings.length === 0 ? words.trim() : words.replace(LOOSE_START, "").replace(LOOSE_END, "")));
  const mentioned = skeleton.spans.filter((_, nth) => !commands.includes(placed[nth] as Placed));
  return {
    commands: [...new Set(commands.map(({ code }) => code))],
    prose: fleshOf({ text: leftOver.join("; "), spans: mentioned }),
  };
};
