import { tableOf } from "../../src/cli/table.ts";
import { EVERYTHING_ON, longScript, NOISY_PROJECT, openThread } from "../support/long-thread.ts";
import { openWorld } from "../support/open-world.ts";

const TURNS = 200;
const SPAN = 50;
const medianOf = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The two threads take each turn one after the other, so both meet the same load. */
export async function bench() {
  const arms = await Promise.all(
    [false as const, EVERYTHING_ON].map(async (plugin) => {
      const world = await openWorld({ files: NOISY_PROJECT, script: longScript() });
      const thread = openThread(world, world.claudeFlags({ plugin, allow: ["Bash"] }));
      return { world, thread, ms: [] as number[], mb: [] as number[] };
    }),
  );
  for (let turn = 1; turn <= TURNS; turn++) {
    for (const { world, thread, ms, mb } of arms) {
      const start = performance.now();
      // Only the steps that run the tests: stock has no advisor to call.
      await thread.turn(`Work on step ${4 * turn + 1}.`);
      ms.push(performance.now() - start);
      mb.push(thread.residentMb());
      (world.requests as unknown[]).length = 0;
    }
  }
  const rows = Array.from({ length: TURNS / SPAN }, (_, span) => {
    const [stock, ours] = arms.map(({ ms, mb }) =>
      [ms, mb].map((values) => medianOf(values.slice(span * SPAN, (span + 1) * SPAN))),
    );
    const cells = [0, 1].flatMap((at) => [
      stock[at].toFixed(0),
      ours[at].toFixed(0),
      (ours[at] / stock[at]).toFixed(2),
    ]);
    return [`${span * SPAN + 1}-${(span + 1) * SPAN}`, ...cells];
  });
  console.log("One process, everything on, a failing test run each turn. Medians.");
  console.log(
    tableOf([["turns", "stock ms", "trimtab ms", "ratio", "stock MB", "trimtab MB", "ratio"], ...rows], "lrrrrrr"),
  );
  for (const { world, thread } of arms) await thread.close().then(world.close);
}
