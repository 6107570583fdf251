import { readdirSync } from "node:fs";
import { join } from "node:path";
import { tableOf } from "../../src/cli/table.ts";
import { EVERYTHING_ON, longScript, NOISY_PROJECT, openThread } from "../support/long-thread.ts";
import { openWorld } from "../support/open-world.ts";

const TURNS = 200;
const SPAN = 50;
const medianOf = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The first turn reports a context past the handoff's threshold, so that a note waits and every later turn renews it. */
const PLUGIN = { ...EVERYTHING_ON, handoffAtPercent: 10 };
const scriptOf = () => {
  const work = longScript();
  let served = 0;
  return (request) => ({ ...work(request), ...(++served <= 2 && { usage: { fresh: 120_000 } }) });
};

/** The host's own timing of our hooks, turn by turn. The two that wrap the model's request and the command are left out. */
const hookMsOf = (debugLog: string) =>
  debugLog
    .split(/ turn\.start settled in .*worker hop.*/)
    .slice(1)
    .map((turn) =>
      [...turn.matchAll(/hooks module trimtab@\S+ (?!turn\.step|tool\.call)\S+ settled in ([\d.]+)ms/g)].reduce(
        (sum, [, ms]) => sum + Number(ms),
        0,
      ),
    );

/** The two threads take each turn one after the other, so both meet the same load. */
export async function bench() {
  const arms = await Promise.all(
    [false as const, PLUGIN].map(async (plugin) => {
      const world = await openWorld({ files: NOISY_PROJECT, script: scriptOf() });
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
  for (const { thread } of arms) await thread.close();

  const [stock, ours] = arms;
  const hookMs = hookMsOf(ours.world.debugLog());
  const rows = Array.from({ length: TURNS / SPAN }, (_, span) => {
    const within = (values: number[]) => medianOf(values.slice(span * SPAN, (span + 1) * SPAN));
    return [
      `${span * SPAN + 1}-${(span + 1) * SPAN}`,
      ...[stock.ms, ours.ms, hookMs].map((values) => within(values).toFixed(0)),
      (within(hookMs) / medianOf(hookMs.slice(0, SPAN))).toFixed(2),
      ...[stock.mb, ours.mb].map((values) => within(values).toFixed(0)),
    ];
  });
  const notes = readdirSync(join(ours.world.state, "handoffs")).length;
  console.log(`One process, everything on, a failing test run each turn, ${notes} handoff note waiting. Medians.`);
  const head = ["turns", "stock ms", "trimtab ms", "in hooks", "of the first 50", "stock MB", "trimtab MB"];
  console.log(tableOf([head, ...rows], "lrrrrrr"));
  for (const { world } of arms) await world.close();
}
