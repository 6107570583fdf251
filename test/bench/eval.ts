import { tableOf } from "../../src/cli/views/table.ts";
import { countOf } from "../../src/core/domain/count.ts";
import { openWorld } from "../support/open-world.ts";

export async function bench() {
  const world = await openWorld();
  try {
    const timed = async () => {
      const startedMs = performance.now();
      const { stdout } = await world.trimtab(["eval", "goal-blind-qa", "--scripted", "--runs", "3", "--json"]);
      return { seconds: (performance.now() - startedMs) / 1000, summary: JSON.parse(stdout) };
    };
    const [whole, resumed] = [await timed(), await timed()];
    const rows = whole.summary.cases[0].arms.map(({ name, passed, failed, mean }: any) => [
      name,
      `${passed}/${passed + failed}`,
      ...[mean.turns, mean.totalInput, mean.uncachedInput].map((value) => countOf(Math.round(value))),
    ]);
    console.log(tableOf([["goal-blind-qa", "passed", "turns", "total in", "uncached in"], ...rows], "lrrrr"));
    console.log(`\nSix scripted runs took ${whole.seconds.toFixed(1)} s.`);
    console.log(`The same command again, reusing them, took ${(resumed.seconds / whole.seconds).toFixed(2)} of that.`);
  } finally {
    await world.close();
  }
}
