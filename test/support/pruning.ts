import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Exchange, type Reply, type Script, say } from "../../src/adapters/scripted/script.ts";
import { promptOf } from "../../src/adapters/wire/messages-prompt.ts";
import { cacheBreakOf } from "../../src/core/measure/cache-break.ts";
import type { World } from "./open-world.ts";

/** 11 KB of source that shares no line with any other `n`. */
export const sourceOf = (n: number, lines = 200) =>
  Array.from({ length: lines }, (_, at) =>
    `export const value_${n}_${at} = compute(${n}, ${at}, "part");`.padEnd(54, "/"),
  ).join("\n");

export const sourcesOf = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`src/f${n}.ts`, sourceOf(n)]));

export const read = (...paths: string[]): Reply => ({
  toolCalls: paths.map((file_path) => ({ name: "Read", input: { file_path } })),
});

export const readSources = (from: number, to: number) =>
  read(...Array.from({ length: to - from }, (_, at) => `src/f${from + at}.ts`));

/** Gives the agent's requests what is in `replies`, each with signed thinking. A test may add to it between runs. */
export const thinking =
  (replies: Array<Reply | Script>): Script =>
  async (request) => {
    if (request.tools.length === 0) return say("Done.");
    const reply = replies.shift() ?? say("Done.");
    return { thinking: "Let me see.", ...(typeof reply === "function" ? await reply(request) : reply) };
  };

export const pointersIn = ({ text }: Exchange) =>
  [...text.matchAll(/\[trimtab pruned [^:]+: ([^\]]+)\]/g)].map(([, path]) => path);

export const refusedOf = (world: World) => world.requests.flatMap(({ reply }) => reply?.error?.message ?? []);

/** The requests that do not extend the one before, by index. */
export const breaksOf = (requests: ReadonlyArray<Exchange>) =>
  requests.flatMap(({ body }, at) =>
    at > 0 && cacheBreakOf(promptOf(requests[at - 1].body), promptOf(body)) ? [at] : [],
  );

/** In fresh input tokens: a cache write weighs 1.25, a cache read 0.1 and output 5. */
export const weightOf = (requests: ReadonlyArray<Exchange>) =>
  requests.reduce(
    (sum, { usage: it }) => sum + (it ? it.fresh + it.cacheWrite * 1.25 + it.cacheRead * 0.1 + it.output * 5 : 0),
    0,
  );

/** Two hours pass: the model's cache is emptied, and every saved thread's times are moved back. */
export const pause = (world: World) => {
  world.model.expireCache();
  const projects = join(world.home, ".claude/projects");
  for (const name of readdirSync(projects, { recursive: true, encoding: "utf8" }).filter((it) =>
    it.endsWith(".jsonl"),
  )) {
    const moved = readFileSync(join(projects, name), "utf8").replace(/(?<="timestamp":")[^"]+/g, (time) =>
      new Date(Date.parse(time) - 2 * 60 * 60_000).toISOString(),
    );
    writeFileSync(join(projects, name), moved);
  }
};
