import * as Either from "effect/Either";
import { Lexer, type Token, type Tokens } from "marked";
import stripAnsi from "strip-ansi";
import { hashOf } from "../domain/hash.ts";
import { BOX, bodyOf, boxesOf, boxIn, boxOf, itemsOf, outlineOf, type Section, strayOf } from "./outline.ts";
import { type Fault, ownChecksOf } from "./own-checks.ts";

export interface Task {
  /** Follows from the task's words, so it survives a change to the rest of the list. */
  readonly id: string;
  /** Its place in the list, from 1. */
  readonly number: number;
  readonly title: string;
  /** The title and the details, as written. */
  readonly text: string;
  /** What the list says around it: its headings, and the text that belongs to no task. */
  readonly background: string;
  /** Its own, and those of the sections that it is in. */
  readonly checks: ReadonlyArray<string>;
  readonly isTicked: boolean;
}

interface Found {
  readonly text: string;
  readonly tokens: ReadonlyArray<Token>;
  readonly isTicked: boolean;
  readonly around: ReadonlyArray<Token>;
}

type Read = Either.Either<ReadonlyArray<Found>, Fault>;

const allOf = (reads: ReadonlyArray<Read>): Read => Either.map(Either.all(reads), (lists) => lists.flat());

const textOf = (tokens: ReadonlyArray<Token>): string =>
  tokens
    .map(({ raw }) => raw.trimEnd())
    .filter(Boolean)
    .join("\n\n");

const holdsTasks = (token: Token): boolean => boxesOf([token]).length > 0;

/** An item with a box is a task, with all that is under it. One without may only group others. */
const itemTasksOf = (item: Tokens.ListItem, around: ReadonlyArray<Token>): Read => {
  const box = boxOf(item);
  if (box) {
    const text = (item.task ? item.text : item.text.replace(BOX, "")).trim();
    return Either.right(text ? [{ text, tokens: Lexer.lex(text), isTicked: box === "ticked", around }] : []);
  }
  if (item.tokens.some(holdsTasks)) return blockTasksOf(item.tokens, around);
  const why = 'this item stands among tasks but has no box; give it "[ ]" or "[x]", or indent it under its task';
  return item.text.trim() === "" ? Either.right([]) : Either.left({ text: item.raw, why });
};

const isCheckLine = ({ type, raw }: Token): boolean => type === "paragraph" && /^[*_]*checks?[*_]*:/i.test(raw);

const LOOSE_CHECK = "whose check is this? Indent it under its task, or put it above the list for every task";

const blockTasksOf = (blocks: ReadonlyArray<Token>, outer: ReadonlyArray<Token>): Read => {
  const around = [...outer, ...blocks.filter((block) => !holdsTasks(block))];
  const solid = blocks.filter(({ type }) => type !== "space");
  const loose = solid.slice(1).find((block, at) => holdsTasks(solid[at] as Token) && isCheckLine(block));
  if (loose) return Either.left({ text: loose.raw, why: LOOSE_CHECK });
  return allOf(blocks.filter(holdsTasks).flatMap((list) => itemsOf(list).map((item) => itemTasksOf(item, around))));
};

/** `Task 2: Parse it`, `Task: Parse it`, `1. Task A` or `Task`, but not a title such as `Task list`. */
const TASK_HEADING = /^[^\p{L}]*task(?:\s*(?:[#\d:.–—]|- |$)|\s+[a-z]\b)/iu;

/** `### Task queue` above some boxes is a topic, and `# Task: Port it` above some is the list's title. */
const isNamedTask = (section: Section): boolean => {
  const { text = "", depth = 0 } = section.heading ?? {};
  if (boxIn(text) !== undefined || /^[^\p{L}]*task\s*#?\d/iu.test(text)) return true;
  if (section.sections.some(isNamedTask)) return false;
  const hasBoxes = boxesOf(bodyOf(section)).length > 0;
  return TASK_HEADING.test(text) ? depth > 1 || !hasBoxes : depth >= 3 && /^\W*task\s/i.test(text) && !hasBoxes;
};

/** `[x] Parse it`, `Task 2: [x] Parse it`, `✅ Task 2` or `~~Task 2~~`, but not `Task 2: Show [x]`. */
const TICKED_HEADING = /^(?:task[\s#\d:.]*)?(?:\[x\](?!\()|✅)|^~~.*~~$/i;

/** The boxes in a task's section are its steps. */
const sectionTaskOf = (section: Section, heading: Tokens.Heading, around: ReadonlyArray<Token>): Found => {
  const body = bodyOf(section);
  const steps = boxesOf(body);
  const isMarked = TICKED_HEADING.test(heading.text);
  return {
    text: `${heading.text.replace(BOX, "")}\n\n${textOf(body)}`.trim(),
    tokens: [heading, ...body],
    isTicked: isMarked || (steps.length > 0 && !steps.includes("open")),
    around,
  };
};

const sectionTasksOf = (section: Section, outer: ReadonlyArray<Token>, isTask: typeof isNamedTask): Read => {
  const { heading, blocks, sections } = section;
  if (heading && isTask(section)) return Either.right([sectionTaskOf(section, heading, outer)]);
  const hasTasks = (it: Section): boolean => isTask(it) || it.blocks.some(holdsTasks) || it.sections.some(hasTasks);
  const notes = sections.filter((it) => !hasTasks(it)).flatMap((it) => [it.heading as Token, ...bodyOf(it)]);
  const above = [...outer, ...(heading ? [heading] : [])];
  const around = [...above, ...blocks.filter((block) => !holdsTasks(block)), ...notes];
  return allOf([
    blockTasksOf([...blocks, ...notes], above),
    ...sections.filter(hasTasks).map((it) => sectionTasksOf(it, around, isTask)),
  ]);
};

/** A heading that is only `Task 2` takes its title from the line below. */
const titleOf = (text: string): string => {
  const [first = "", second] = text.split(/\s*\n\s*/);
  const title = second && /^task\W*\d*\W*$/i.test(first) ? `${first.replace(/\W+$/, "")}: ${second}` : first;
  return title.replace(/[\s\p{Cc}]+/gu, " ");
};

/** Spacing, bullets, the marks of steps and a task's number do not make it another task. */
const wordsOf = (text: string): string =>
  text
    .normalize()
    .replace(/^task\s*\d+/i, "")
    .replace(/^\s*(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\])?/gm, "")
    .replace(/\s+/g, " ")
    .trim();

/** The indent and marks that open a line. Markdown takes no no-break space there, and pasted text has them. */
const MARKUP = /^[\p{Zs}\t#*+\-\d.)]+/gmu;

const NO_TASKS = 'there is no task in it; write each as "- [ ] Do this", or as a section "### Task 1: Do this"';

/** The tasks of a Markdown list, in order, or what keeps it from being read. `name` sets its ids apart from another list's. */
export const tasksOf = (markdown: string, name: string): Either.Either<ReadonlyArray<Task>, string> => {
  const source = stripAnsi(markdown)
    .replaceAll("\0", "")
    .replace(/\r\n?/g, "\n")
    .replace(MARKUP, (marks) => marks.replace(/\p{Zs}/gu, " "));
  const messageOf = ({ text, why }: Fault): string => {
    const [words = ""] = text.trim().split("\n");
    const at = source.split("\n").findIndex((line) => line.trimEnd().endsWith(words.trimEnd()));
    return `${at < 0 ? JSON.stringify(words) : `line ${at + 1}`}: ${why}`;
  };
  return Either.gen(function* () {
    const tokens = Lexer.lex(source);
    const stray = strayOf(tokens);
    if (stray) return yield* Either.left(stray);
    const outline = outlineOf(tokens);
    const named = yield* sectionTasksOf(outline, [], isNamedTask);
    const found = named.length > 0 ? named : yield* sectionTasksOf(outline, [], ({ heading }) => heading?.depth === 3);
    const seen = new Map<string, number>();
    const tasks: Array<Task> = [];
    for (const { text, tokens, isTicked, around } of found) {
      const words = wordsOf(text);
      seen.set(words, (seen.get(words) ?? 0) + 1);
      const checks = isTicked ? [] : [...(yield* ownChecksOf(around)), ...(yield* ownChecksOf(tokens))];
      const id = hashOf(`${name}\n${seen.get(words)}\n${words}`);
      const background = textOf(around);
      tasks.push({ id, number: tasks.length + 1, title: titleOf(text), text, background, checks, isTicked });
    }
    return tasks;
  }).pipe(
    Either.mapLeft(messageOf),
    Either.filterOrLeft(
      (tasks) => tasks.length > 0,
      () => NO_TASKS,
    ),
  );
};
