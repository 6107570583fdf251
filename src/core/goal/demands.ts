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
type List = ReadonlyArray<Placed>;

/** The words from `start` to `end` say that `spans` must pass, and nothing else. */
interface Reading {
  readonly start: number;
  readonly end: number;
  readonly spans: List;
}

/** How far from a span its words are looked for, which also bounds each pattern's work. */
const REACH = 160;
const RANK: Readonly<Record<Shape, number>> = { never: 0, name: 1, likely: 2, sure: 3 };

const upTo = (text: string, at: number): string => text.slice(Math.max(0, at - REACH), at);
const from = (text: string, at: number): string => text.slice(at, at + REACH);
const firstAt = (list: List): number => list[0]?.at ?? 0;
const endOf = (list: List): number => (list.at(-1)?.at ?? 0) + 1;
const areAtLeast = (shape: Shape, list: List): boolean => list.every((span) => RANK[span.shape] >= RANK[shape]);

/** Whether words say anything beyond connecting the clauses around them. */
const hasClaim = (words: string): boolean => /[\p{L}\p{N}\uE000]/u.test(words.replace(Phrase.CONNECTIVE, ""));

/** Spans that stand in one list: "`a`, `b` and `c`", or one to a line. */
const listsOf = (text: string, spans: List): ReadonlyArray<List> => {
  const lists: Array<Array<Placed>> = [];
  for (const span of spans) {
    const list = lists.at(-1);
    if (list && Phrase.JOINT.test(text.slice(endOf(list), span.at))) list.push(span);
    else lists.push([span]);
  }
  return lists;
};

const SENTENCE_END = new RegExp(`[.;!?] |(?<!:)\\n(?!${Phrase.BULLET})`);
const ITEM = new RegExp(`(?:^|\\n)${Phrase.BULLET}.*`, "g");

/** Whether what follows `before` is the user's own demand, and not something reported, supposed or forbidden. */
const isAsserted = (before: string, isPurpose: boolean): boolean => {
  const sentence = (before.split(SENTENCE_END).at(-1) ?? "").replace(/done when/gi, "");
  const lines = sentence.split("\n");
  const line = lines.at(-1) ?? "";
  const heading = lines.length > 1 && lines[0]?.endsWith(":") ? lines[0] : "";
  const clause = `${heading} ${line.split(/,|\b(?:and|but|then|while)\b/i).at(-1)}`;
  const isQuoted = (line.match(/["“”]/g) ?? []).length % 2 === 1;
  // In "mend the example so that `x` passes", only the first word could take the demand back.
  const scope = isPurpose ? clause.replace(/(?<=\S )(?:the|a|an|that|it) .*/i, "") : clause;
  return !(
    isQuoted ||
    Phrase.DISOWNS.test(scope) ||
    Phrase.SUBORDINATES.test(line) ||
    (!isPurpose && Phrase.SUPPOSES.test(clause))
  );
};

/** Where the words that introduce the text at `at` start, if they put it at the head of a clause that is a demand. */
const startOf = (text: string, at: number): number | undefined => {
  const leadIn = Phrase.LEAD_IN.exec(upTo(text, at))?.[0] ?? "";
  const start = at - leadIn.length;
  const isHead = Phrase.OPENS_CLAUSE.test(leadIn) || Phrase.CLAUSE_START.test(upTo(text, start));
  return isHead && isAsserted(text.slice(0, start), Phrase.PURPOSE.test(leadIn)) ? start : undefined;
};

/** "`a` and `b` both exit 0". */
const byVerdict = (text: string, list: List): Reading | undefined => {
  const verdict = Phrase.VERDICT.exec(from(text, endOf(list)));
  if (verdict === null) return undefined;
  const { exits, passes, warnings, noun, pronoun } = verdict.groups ?? {};
  const end = endOf(list) + verdict[0].trimEnd().length;
  const rest = from(text, end);
  const stands = Phrase.CLAUSE_END.test(rest) || ((exits ?? passes) !== undefined && Phrase.QUALIFIER.test(rest));
  if (!stands || Phrase.HEDGE.test(rest)) return undefined;

  // In "it mentions `--dry-run` and `npm test` passes", the list is two clauses.
  const line = list.filter(({ at }) => !text.slice(at, endOf(list)).includes("\n"));
  for (const spans of Phrase.SINGULAR.test(verdict[0]) ? [list, line, list.slice(-1)] : [list, line]) {
    const start = startOf(text, firstAt(spans));
    if (start === undefined) continue;
    const isNamed =
      (noun ?? pronoun) !== undefined ||
      /\b(?:the|tests?|in|(?<!\b(?:all|both|each) )of|from) $/i.test(text.slice(start, firstAt(spans)));
    const isCalledCommand = /\bcommands?\b/i.test(text.slice(start, end));
    const least = exits || isCalledCommand ? "name" : passes && !isNamed ? "likely" : "sure";
    if (areAtLeast(least, spans)) return { start, end: warnings ? start : end, spans };
  }
  return undefined;
};

/** "These must pass: `a`, `b`". */
const byHeading = (text: string, spans: List): Reading | undefined => {
  const heading = Phrase.HEADING.exec(upTo(text, firstAt(spans)))?.[0];
  if (heading === undefined || !Phrase.CLAUSE_END.test(from(text, endOf(spans)))) return undefined;
  const start = startOf(text, firstAt(spans) - heading.length);
  const least = heading.includes(":") ? "likely" : "sure";
  return start !== undefined && areAtLeast(least, spans) ? { start, end: endOf(spans), spans } : undefined;
};

/** A span with nothing said of it: the whole condition, or an item of a list that has no heading of its own. */
const byStandingAlone = (text: string, spans: List): Reading | undefined => {
  const start = startOf(text, firstAt(spans));
  if (start === undefined) return undefined;
  const reading = { start, end: endOf(spans), spans };
  const [before, leadIn, after] = [text.slice(0, start), text.slice(start, firstAt(spans)), text.slice(reading.end)];
  // "Run `x`" asks for it once, and a check runs every round.
  if (!/(?:^|\b(?:fix|until|when|both|sure|ensure) )$/i.test(leadIn)) return undefined;
  if (!hasClaim(before) && !hasClaim(after)) return areAtLeast(leadIn ? "sure" : "likely", spans) ? reading : undefined;
  const isItem = new RegExp(`(?:^|\\n)${Phrase.BULLET}$`).test(upTo(text, start)) && /^[ .,;]*(?:\n|$)/.test(after);
  return isItem && !hasClaim(before.replace(ITEM, "")) && areAtLeast("sure", spans) ? reading : undefined;
};

/** "`a` passes, and so does `b`". */
const byLikeness = (text: string, spans: List, earlier: Reading | undefined): Reading | undefined => {
  if (earlier === undefined || !areAtLeast("likely", spans)) return undefined;
  const between = text.slice(earlier.end, firstAt(spans));
  const asWell = Phrase.AS_WELL.exec(from(text, endOf(spans)))?.[0] ?? "";
  const end = endOf(spans) + asWell.length;
  const isAlike = Phrase.LIKEWISE.test(between) || (asWell !== "" && !hasClaim(between));
  return isAlike && Phrase.CLAUSE_END.test(from(text, end)) ? { start: earlier.end, end, spans } : undefined;
};

/** A list may end in an item that is a sentence of its own: "- `a`\n- `README.md` is up to date". */
const readingsOf = (text: string, list: List, earlier: Reading | undefined): ReadonlyArray<Reading> => {
  const unsaid = (spans: List) =>
    byLikeness(text, spans, earlier) ?? byHeading(text, spans) ?? byStandingAlone(text, spans);
  const said = byVerdict(text, list);
  const whole = said ?? unsaid(list);
  if (whole?.spans.length === list.length) return [whole];
  const above = list.filter(({ at }) => text.slice(at, endOf(list)).includes("\n"));
  return [above.length > 0 ? unsaid(above) : undefined, said].filter((reading) => reading !== undefined);
};

const LOOSE_START = /^(?:[\s.,;:!&+)•*—–-]|\d+[.)] |(?:and|but|then|plus|also)\b)+/i;
const LOOSE_END = /(?:[\s.,;:(&+•*—–-]|\n\d+[.)]|\b(?:and|but|then|plus|while|with)){1,12}$/i;

/** In doubt a span is only mentioned: it goes to the judge with the prose, and never to a shell. */
export const demandsOf = (skeleton: Skeleton): Demands => {
  const text = skeleton.text
    .replace(/\*\*/g, "")
    .replace(/["“‘'*_]\uE000["”’'*_]/g, SPAN)
    .replace(/[^\S\n]+/g, " ")
    .replace(/ ?\n\s*/g, "\n")
    .replace(Phrase.GLOSS, SPAN);
  const placed = [...text.matchAll(/\uE000/g)].map(({ index }, nth): Placed => {
    const code = straightened(skeleton.spans[nth]?.code ?? "");
    return { at: index, code, shape: shapeOf(code) };
  });
  const readings: Array<Reading> = [];
  for (const list of listsOf(text, placed)) readings.push(...readingsOf(text, list, readings.at(-1)));
  if (readings.length === 0) return { commands: [], prose: fleshOf(skeleton).trim() };

  const leftOver = [...readings, { start: text.length }]
    .map(({ start }, nth) => text.slice(readings[nth - 1]?.end ?? 0, start))
    .filter(hasClaim)
    .map((words) => words.replace(LOOSE_START, "").replace(LOOSE_END, ""));
  const isRead = ({ at }: Placed): boolean => readings.some(({ start, end }) => start <= at && at < end);
  return {
    commands: [...new Set(readings.flatMap(({ spans }) => spans.map(({ code }) => code)))],
    prose: fleshOf({
      text: leftOver.join("; "),
      spans: skeleton.spans.filter((_, nth) => !isRead(placed[nth] as Placed)),
    }),
  };
};
