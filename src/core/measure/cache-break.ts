import * as Schema from "effect/Schema";
import { Area, contentBlocksOf, type Fields, loadedToolsOf, type Prompt } from "./request.ts";

/** The first place where a request departs from the one before. Nothing from there on can come from the cache. */
export const CacheBreak = Schema.Struct({
  area: Schema.Union(Area, Schema.Literal("model")),
  /** Such as `tool Bash`, `system block 3` or `message 4 (user), block 1`. */
  block: Schema.String,
  change: Schema.Literal("changed", "added", "removed", "moved"),
  /** The text around the first difference, on each side. */
  was: Schema.String,
  now: Schema.String,
  /** Characters of the new request from that block on. */
  charsAfter: Schema.NonNegativeInt,
});
export type CacheBreak = typeof CacheBreak.Type;

interface Block {
  readonly area: Area;
  readonly name: string;
  readonly json: string;
}

type Blocks = ReadonlyArray<Block>;

/** Claude Code opens `system` with a line for billing, which differs between requests and is no part of the prompt. */
const isBillingLine = ({ text }: Fields): boolean => typeof text === "string" && /^x-anthropic-billing-/.test(text);

/** Cache markers move with every request and do not change what is cached. */
const blockOf = (area: Area, name: string, fields: Fields): Block => ({
  area,
  name,
  json: JSON.stringify(fields, (key, value) => (key === "cache_control" ? undefined : value)),
});

/** In the order in which the provider caches them. */
const blocksOf = (prompt: Prompt): Blocks => [
  ...loadedToolsOf(prompt).map((tool) => blockOf("tools", `tool ${tool.name}`, tool)),
  ...contentBlocksOf(prompt.system).flatMap((block, at) =>
    isBillingLine(block) ? [] : [blockOf("system", `system block ${at + 1}`, block)],
  ),
  ...prompt.messages.flatMap(({ role, content }, index) =>
    contentBlocksOf(content).map((block, at) =>
      blockOf("messages", `message ${index + 1} (${role}), block ${at + 1}`, { role, ...block }),
    ),
  ),
];

/** Enough to recognise a place, and short enough for one line of a terminal. */
const LEAD_CHARS = 20;
const EXCERPT_CHARS = 70;

const excerptsOf = (was: string, now: string): Pick<CacheBreak, "was" | "now"> => {
  let at = 0;
  while (at < was.length && was[at] === now[at]) at++;
  const from = Math.max(0, at - LEAD_CHARS);
  return { was: was.slice(from, from + EXCERPT_CHARS), now: now.slice(from, from + EXCERPT_CHARS) };
};

const charsOf = (blocks: Blocks): number => blocks.reduce((sum, { json }) => sum + json.length, 0);

const changeOf = (old: Block, fresh: Block, olds: Blocks, news: Blocks): CacheBreak["change"] => {
  if (old.name === fresh.name) return "changed";
  if (!news.some(({ name }) => name === old.name)) return "removed";
  return olds.some(({ name }) => name === fresh.name) ? "moved" : "added";
};

/** `undefined` when `after` only adds to the end of `before`, or stops short of it. */
export const cacheBreakOf = (before: Prompt, after: Prompt): CacheBreak | undefined => {
  const [olds, news] = [blocksOf(before), blocksOf(after)];
  if (before.model !== after.model) {
    const [was, now] = [before.model, after.model];
    return { area: "model", block: "model", change: "changed", was, now, charsAfter: charsOf(news) };
  }
  const at = news.findIndex(({ json }, index) => index < olds.length && json !== olds[index]?.json);
  const [old, fresh] = [olds[at], news[at]];
  if (old === undefined || fresh === undefined) return undefined;
  const change = changeOf(old, fresh, olds, news);
  const { area, name } = change === "removed" ? old : fresh;
  const excerpts = excerptsOf(change === "added" ? "" : old.json, change === "removed" ? "" : fresh.json);
  return { area, block: name, change, ...excerpts, charsAfter: charsOf(news.slice(at)) };
};
