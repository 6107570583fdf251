import { tableOf } from "../../src/cli/views/table.ts";
import { countOf } from "../../src/core/domain/count.ts";
import { sizeOf } from "../support/first-request.ts";
import { type ClaudeOptions, openWorld } from "../support/open-world.ts";

const ROUNDS = 7;
const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export async function bench() {
  const world = await openWorld();
  const turn = async (options: ClaudeOptions) => {
    const started = performance.now();
    const { code, stderr } = await world.claude("hello", options);
    if (code !== 0) throw new Error(`claude ended with ${code}: ${stderr}`);
    return { ms: performance.now() - started, chars: sizeOf(world.mainRequests().slice(-1)[0]) };
  };
  try {
    const rows = [["First request, characters of JSON", "stock", "trimtab", "ratio"]];
    const cases: Array<[string, string, ClaudeOptions["plugin"]]> = [
      ["sonnet", "sonnet", {}],
      ["opus", "opus", {}],
      ["haiku", "haiku", {}],
      ["fable", "fable", {}],
      ["sonnet, with Agent kept loaded", "sonnet", { leanKeepTools: ["Agent"] }],
      ["claude-sonnet-4-5 (the older, long prompt)", "claude-sonnet-4-5", {}],
    ];
    for (const [label, model, plugin] of cases) {
      const stock = (await turn({ plugin: false, args: ["--model", model] })).chars;
      const ours = (await turn({ plugin, args: ["--model", model] })).chars;
      rows.push([label, countOf(stock), countOf(ours), (ours / stock).toFixed(3)]);
    }
    console.log(tableOf(rows, "lrrr"));

    // Each pair runs back to back, so a busy machine slows both sides alike.
    const pairs: Array<[number, number]> = [];
    for (let round = 0; round < ROUNDS; round++) pairs.push([(await turn({ plugin: false })).ms, (await turn({})).ms]);
    const [stock, ours] = [0, 1].map((side) => Math.round(median(pairs.map((pair) => pair[side]))));
    const ratio = median(pairs.map(([a, b]) => b / a)).toFixed(2);
    console.log(`\nOne turn of claude -p, start-up included, medians of ${ROUNDS} pairs:`);
    console.log(`stock ${countOf(stock)} ms, trimtab ${countOf(ours)} ms, ${ratio}× (the limit is 2.5×)`);
  } finally {
    await world.close();
  }
}
