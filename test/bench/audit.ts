import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import { runShell, say } from "../../src/adapters/scripted/script.ts";
import { findLatestTranscript } from "../../src/adapters/transcript/find.ts";
import { tableOf } from "../../src/cli/views/table.ts";
import { countOf } from "../../src/core/domain/count.ts";
import { openWorld } from "../support/open-world.ts";
import { servedTo } from "../support/served.ts";
import { timeTrimtab } from "../support/timed-cli.ts";

const corpus = (name: string) => readFileSync(`evals/preservation/corpus/${name}/output.txt`, "utf8");
const files = {
  pytest: "#!/bin/sh\ncat pytest.txt; exit 1\n",
  "pytest.txt": corpus("pytest-default"),
  "cart.py": corpus("verbatim-cat-source"),
};
const COMMANDS = Array(4).fill(["git status", "./pytest", "ls -l", "head -n 120 cart.py", "git log"]).flat();

export async function bench() {
  const world = await openWorld({
    files,
    script: ({ parts }) => {
      const command = COMMANDS[parts.filter(({ kind }) => kind === "tool-result").length];
      return command ? runShell(command) : say("Done.");
    },
  });
  await world.claude("Fix the cart", { plugin: false, allow: ["Bash"] });
  await world.run(["codex", "exec", "-s", "danger-full-access", "Fix the cart"]);
  const served = servedTo(world.requests);
  const transcriptOf = async (agent) =>
    readFileSync(await Effect.runPromise(findLatestTranscript({ project: world.project, agent }, world.env)), "utf8");
  const real = { claude: await transcriptOf("claude"), codex: await transcriptOf("codex") };

  const folder = join(world.home, "copies");
  mkdirSync(folder);
  const rows = [];
  let [copies, bytes, firstPeak] = [0, 0, 0];
  for (const megabytes of [50, 500]) {
    for (; bytes < megabytes * 1e6; copies++) {
      for (const [agent, text] of Object.entries(real)) {
        // Every copy's replies have ids of their own. Half of the copies go into one long file for each host.
        const copy = text.replace(/"(?:msg|resp)_/g, `$&${copies}x`);
        appendFileSync(join(folder, `${agent}-${copies % 2 ? copies : "long"}.jsonl`), copy);
        bytes += Buffer.byteLength(copy);
      }
    }
    const { report, ms, cpuMs, peakMb } = await timeTrimtab(world, ["audit", folder]);
    firstPeak ||= peakMb;
    const isExact = Object.entries(served).every(([count, value]) => report.totals[count] === value * copies);
    const counts = [megabytes, report.read.files, report.totals.calls, ms, cpuMs, peakMb];
    rows.push([...counts.map(countOf), (peakMb / firstPeak).toFixed(2), isExact ? "yes" : "NO"]);
  }
  await world.close();
  console.log("trimtab audit on copies of one real Claude Code transcript and one real Codex rollout");
  const heads = ["MB", "Files", "Replies", "ms", "CPU ms", "Peak MB", "× first", "Totals as served"];
  console.log(tableOf([heads, ...rows], "rrrrrrrl"));
}
