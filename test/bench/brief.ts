import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { say } from "../../src/adapters/scripted/script.ts";
import { tableOf } from "../../src/cli/views/table.ts";
import { routeOf } from "../../src/core/brief/route.ts";
import { countOf } from "../../src/core/domain/count.ts";
import { pinsOf } from "../../src/core/readers/request/pins.ts";
import { openWorld } from "../support/open-world.ts";

type World = Awaited<ReturnType<typeof openWorld>>;

const PROMPT = "Add a --dry-run flag. Do not touch migrations/ or vendor/.";

const shareOf = ({ count, of, rate }: { count: number; of: number; rate: number | null }) =>
  rate === null ? "none" : `${rate.toFixed(3)} (${count}/${of})`;

async function routing(world: World) {
  const rows = [["Set", "Route accuracy", "Pin recall", "Clear, yet asked", "Words kept", "Unsafe rewrites refused"]];
  for (const name of readdirSync("evals/routing")) {
    const it = JSON.parse((await world.trimtab(["replay", "--json", resolve("evals/routing", name)])).stdout);
    const shares = [it.routeAccuracy, it.pinRecall, it.needlessQuestions, it.wordsKept, it.unsafeRewritesRefused];
    rows.push([name, ...shares.map(shareOf)]);
  }
  console.log("The offline rules on model-labelled requests. They were tuned on every set but held-out.json.");
  console.log(tableOf(rows, "lrrrrr"));
}

async function requestSizes(world: World) {
  const sizeAfter = async (work: Promise<unknown>) => {
    const before = world.requests.length;
    await work;
    return JSON.stringify(world.requests[before].body).length;
  };
  const stock: Record<string, () => Promise<unknown>> = {
    codex: () => world.run(["codex", "exec", "-m", "gpt-6-luna", PROMPT]),
    claude: () => world.claude(PROMPT, { plugin: false, args: ["--model", "haiku"] }),
  };
  const urls: Record<string, string> = { openai: `${world.model.url}/v1`, anthropic: world.model.url };
  const rows = [["Backend", "Request characters", "The same CLI, unstripped", "Ratio"]];
  for (const backend of ["openai", "anthropic", "codex", "claude"]) {
    const url = urls[backend] ? ["--backend-url", urls[backend]] : [];
    const chars = await sizeAfter(world.trimtab(["brief", "--backend", backend, ...url, "--", PROMPT]));
    const whole = stock[backend] && (await sizeAfter(stock[backend]()));
    rows.push([backend, countOf(chars), whole ? countOf(whole) : "", whole ? (whole / chars).toFixed(1) : ""]);
  }
  console.log("\nOne brief's side call:");
  console.log(tableOf(rows, "lrrr"));
}

function scaling() {
  const msOf = (text: string) => {
    const start = performance.now();
    routeOf(text, false);
    pinsOf(text);
    return performance.now() - start;
  };
  const rows = [["Text", "20 KB, ms", "200 KB, ms", "Ratio"]];
  for (const [name, line] of [
    ["typed", `${PROMPT} Why does it hang at 30 s?\n`],
    ["pasted log", "2026-03-04 11:02:19 ERROR worker: do not retry job 7\n"],
  ]) {
    const [, small, large] = [20_000, 20_000, 200_000].map((chars) => msOf(line.repeat(chars / line.length)));
    rows.push([name, small.toFixed(0), large.toFixed(0), (large / small).toFixed(1)]);
  }
  console.log("\nRouting and pins on ten times the text:");
  console.log(tableOf(rows, "lrrr"));
}

export async function bench() {
  const world = await openWorld({ script: () => say('{"route":"act"}') });
  try {
    await routing(world);
    await requestSizes(world);
  } finally {
    await world.close();
  }
  scaling();
}
