import type { Token, Tokens } from "marked";
import type { Fault } from "./own-checks.ts";

/** A heading with all that is under it. The file itself has depth 0. */
export interface Section {
  readonly heading: Tokens.Heading | undefined;
  readonly blocks: Array<Token>;
  readonly sections: Array<Section>;
}

export const outlineOf = (tokens: ReadonlyArray<Token>): Section => {
  const root: Section = { heading: undefined, blocks: [], sections: [] };
  let open = [root];
  for (const token of tokens) {
    if (token.type === "heading") {
      const section: Section = { heading: token as Tokens.Heading, blocks: [], sections: [] };
      open = open.filter(({ heading }) => (heading?.depth ?? 0) < token.depth);
      open.at(-1)?.sections.push(section);
      open.push(section);
    } else if (!isComment(token) && token.type !== "hr") open.at(-1)?.blocks.push(token);
  }
  return root;
};

const isComment = ({ type, raw }: Token): boolean => type === "html" && /^\s*<!--.*-->\s*$/s.test(raw);

/** A section's blocks and those of the sections under it, without its own heading. */
export const bodyOf = ({ blocks, sections }: Section): ReadonlyArray<Token> => [
  ...blocks,
  ...sections.flatMap((section) => [section.heading as Token, ...bodyOf(section)]),
];

/** `[ ]`, `[x]` or `[]`, but no link such as `[x](x.md)`. */
export const BOX = /^\[\s?([xX]?)\s?\](?![([])\s*/;

export type Box = "open" | "ticked";

export const boxIn = (text: string): Box | undefined => {
  const mark = BOX.exec(text)?.[1];
  return mark === undefined ? undefined : mark ? "ticked" : "open";
};

export const boxOf = ({ task, checked, text }: Tokens.ListItem): Box | undefined =>
  task ? (checked ? "ticked" : "open") : boxIn(text);

export const itemsOf = (token: Token): ReadonlyArray<Tokens.ListItem> => (token.type === "list" ? token.items : []);

/** The boxes in some blocks' lists, at any depth. */
export const boxesOf = (tokens: ReadonlyArray<Token>): ReadonlyArray<Box> =>
  tokens.flatMap(itemsOf).flatMap((item) => [boxOf(item) ?? [], boxesOf(item.tokens)].flat());

/** `-[ ] Fix it`, `• [ ] Fix it`, `> - [ ] Fix it`, `☐ Fix it`, `###Task 2` */
const STRAY_BOX = /^[\s>|]*(?:[-*+•–—\\]{1,2}|\d+[.)])?\s*(?:\[ ?\](?![([:])|☐|#+task).*/im;

const STRAY = 'this looks like a task, but Markdown does not read it as one; start its line with "- [ ] " or "### "';

/** A fence that is never closed takes the rest of the file as code. */
const isClosedFence = ({ raw }: Token): boolean => /^\s*(```|~~~).*\n(?:.*\n)*\s*\1[`~]*\s*$/.test(raw);

/** The first open box that is in no list, and so would be passed over or run into the task before it. */
export const strayOf = (tokens: ReadonlyArray<Token>, opensItem = false): Fault | undefined => {
  for (const [at, token] of tokens.entries()) {
    const isText = !["list", "checkbox", "heading"].includes(token.type) && !isComment(token) && !isClosedFence(token);
    const text = isText ? STRAY_BOX.exec(opensItem && at === 0 ? token.raw.replace(BOX, "") : token.raw)?.[0] : "";
    const why = token.type === "code" ? "this task is inside a block of code; close the fence, or indent less" : STRAY;
    const fault = text ? { text, why } : itemsOf(token).flatMap((item) => strayOf(item.tokens, true) ?? [])[0];
    if (fault) return fault;
  }
  return undefined;
};
