import { callTool } from "../../src/adapters/scripted/script.ts";

export const ADVISE = "mcp__trimtab__advise";

export const ask = (question: string, files?: string[]) => callTool(ADVISE, { question, files });

const WORDS = "order ledger batch cursor index shard vendor quota parcel route tariff invoice".split(" ");

/** About 7 KB of lines that no two are alike, so that nothing folds. `planted` stands just before the last line. */
export const partOf = (part: number, planted = "") => {
  const lines = Array.from({ length: 112 }, (_, line) => {
    const words = [1, 12, 144, 5, 7].map((step) => WORDS[Math.floor((line * 13 + part * 31) / step) % WORDS.length]);
    return `${words.join(" ")}: "row ${part}.${line}" took ${(line * 37) % 900} ms in step ${line}`;
  });
  return [...lines, planted, `end of part ${part}\n`].join("\n");
};

/** Files of 7 KB, and the calls that print them. */
export const longResults = (count: number, planted = "") => {
  const parts = Array.from({ length: count }, (_, at) => at + 1);
  return {
    files: Object.fromEntries(parts.map((part) => [`part-${part}.txt`, partOf(part, planted)])),
    calls: parts.map((part) => callTool("Bash", { command: `cat part-${part}.txt` })),
  };
};
