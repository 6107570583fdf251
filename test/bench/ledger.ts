import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { tableOf } from "../../src/cli/views/table.ts";
import { countOf } from "../../src/core/domain/count.ts";
import { monthOf, newKeyOf } from "../../src/core/ledger/layout.ts";
import { openWorld } from "../support/open-world.ts";
import { timeTrimtab } from "../support/timed-cli.ts";

const YEAR_MS = 365 * 86_400_000;
const SAMPLES = readFileSync("test/fixtures/stored/ledger-1.jsonl", "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

/** A year of records of every kind. Files hold from 1 to `mostPerFile`, as short and long processes leave them. */
const writeLedger = (state: string, records: number, mostPerFile: number) => {
  rmSync(join(state, "ledger"), { recursive: true, force: true });
  let files = 0;
  for (let made = 0; made < records; files++) {
    const at = Math.round(Date.now() - YEAR_MS * (1 - made / records));
    const lines = Array.from({ length: Math.min(records - made, 1 + (files % mostPerFile)) }, () =>
      JSON.stringify({ ...SAMPLES[made++ % SAMPLES.length], at, project: `/srv/project-${files % 20}` }),
    );
    const file = join(state, newKeyOf(monthOf(at)));
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `${lines.join("\n")}\n`);
  }
  return files;
};

export async function bench() {
  const world = await openWorld();
  const rows = [];
  let emptyMs;
  for (const [records, mostPerFile] of [
    [0, 1],
    [10_000, 64],
    [100_000, 64],
    [10_000, 1],
  ]) {
    const files = writeLedger(world.state, records, mostPerFile);
    const all = await timeTrimtab(world, ["stats"]);
    const week = await timeTrimtab(world, ["stats", "--since", "7d"]);
    if (all.report.records !== records) throw new Error(`stats read ${all.report.records} of ${records} records`);
    emptyMs ??= all.ms;
    rows.push([
      ...[records, files, all.ms, all.cpuMs].map(countOf),
      (all.ms / emptyMs).toFixed(1),
      countOf(week.ms),
      countOf(all.peakMb),
    ]);
  }
  await world.close();
  console.log("trimtab stats on a year's ledger, start-up included");
  console.log(
    tableOf([["Records", "Files", "ms", "CPU ms", "× empty", "ms, --since 7d", "Peak MB"], ...rows], "rrrrrrr"),
  );
}
