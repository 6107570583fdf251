import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { contextChartOf } from "../../src/cli/views/audit/chart.ts";
import { leversTableOf, savingsTableOf, whatIfNotesOf } from "../../src/cli/views/audit/what-if.ts";
import { percentOf } from "../../src/cli/views/bill.ts";
import { tableOf } from "../../src/cli/views/table.ts";
import { countOf } from "../../src/core/domain/count.ts";
import { replayOf, workingThread } from "../support/generated-thread.ts";
import { openWorld } from "../support/open-world.ts";
import { timeTrimtab } from "../support/timed-cli.ts";

const PICTURE = "docs/context.svg";

const printTable = ({ heads, rows }) => console.log(`${tableOf([heads, ...rows], "l".padEnd(heads.length, "r"))}\n`);

const drawPicture = () => {
  const [{ sizes }] = replayOf("claude", workingThread()).courses;
  const title =
    "Tokens in each request of a generated Claude Code thread, replayed (an illustration, not a real thread)";
  writeFileSync(PICTURE, contextChartOf(title, sizes).source);
  console.log(`Drew ${PICTURE} from a generated thread of ${sizes.host.length} requests.`);
};

/** With a folder of transcripts, replays them. With none, draws the README's picture. */
export async function bench(folder?: string) {
  if (folder === undefined) {
    drawPicture();
    return console.log("To replay real transcripts: npm run bench -- bill FOLDER");
  }
  const world = await openWorld();
  const { report, ms, peakMb } = await timeTrimtab(world, ["audit", resolve(process.env.INIT_CWD ?? ".", folder)]);
  await world.close();
  if (report.error) throw new Error(report.error);
  const { whatIf, agents, totals, costParts, read } = report;
  printTable(savingsTableOf(whatIf));
  printTable(leversTableOf(whatIf));
  printTable({
    heads: ["", "Threads", "Requests", "Batches", "Second reads", "Today's host saves"],
    rows: whatIf.map(({ agent, prune, threads, batches, secondReads, recordedUsd, baselineUsd }) => [
      `${agent}, ${prune}`,
      ...[threads, agents.find(({ name }) => name === agent).calls, batches, secondReads].map(countOf),
      recordedUsd ? percentOf(1 - baselineUsd / recordedUsd) : "",
    ]),
  });
  printTable({
    heads: ["The bill", "Share"],
    rows: costParts.slice(0, 12).map((it) => [it.name, percentOf(it.share)]),
  });
  console.log(whatIfNotesOf(whatIf, totals.unpricedModels.length > 0).join("\n"));
  console.log(
    `Read ${countOf(Math.round(read.bytes / 1e6))} MB in ${countOf(ms)} ms, with ${countOf(peakMb)} MB of memory.`,
  );
}
