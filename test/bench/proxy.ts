import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { runShell, say } from "../../src/adapters/scripted/script.ts";
import { tableOf } from "../../src/cli/views/table.ts";
import { countOf } from "../../src/core/domain/count.ts";
import { CLI_FILE } from "../support/cli-file.ts";
import { prompt, ran, reads, sourceOf, sseOf, TEST_RUN } from "../support/codex-items.ts";
import { breaksIn, CODEX_PROJECT, READS, readingScript, resultsIn, weightOf } from "../support/codex-world.ts";
import { openWorld } from "../support/open-world.ts";

const REQUESTS = 500;
const MODES = { code: "gpt-6.1-sol", direct: "gpt-5.5" };

const start = async () => {
  const world = await openWorld();
  const { model, stock, trimtab, ratio, abilities } = JSON.parse(
    (await world.trimtab(["measure", "--agent", "codex", "--json"])).stdout,
  );
  await world.close();
  console.log(
    `The first request for ${model}: ${countOf(stock.chars.total)} characters, and ${countOf(trimtab.chars.total)} lean (${ratio})`,
  );
  console.log(`codexDrop takes off: ${abilities.map(({ name, chars }) => `${name} ${countOf(chars)}`).join(", ")}\n`);
};

const threads = async () => {
  const rows = [];
  for (const [mode, model] of Object.entries(MODES)) {
    const world = await openWorld({
      files: CODEX_PROJECT,
      script: (it) =>
        it.text.includes("Read them.")
          ? readingScript(it)
          : resultsIn(it).length
            ? say("Done.")
            : runShell("sh test.sh"),
    });
    const exec = async (prune: string | undefined, text: string) => {
      const before = world.requests.length;
      await world.write({ "config.json": JSON.stringify({ prune }) }, world.state);
      await (prune
        ? world.trimtab(["codex", "--", "exec", "-m", model, text])
        : world.run(["codex", "exec", "-m", model, text]));
      return world.requests.slice(before);
    };
    const [stockRun, stockReads] = [await exec(undefined, "Test."), await exec(undefined, "Read them.")];
    for (const prune of ["safe", "max"]) {
      const [run, ours] = [await exec(prune, "Test."), await exec(prune, "Read them.")];
      const shares = [run[1].latest.length / stockRun[1].latest.length, weightOf(ours) / weightOf(stockReads)];
      rows.push([mode, prune, ...shares.map((share) => share.toFixed(2)), String(breaksIn(ours).length)]);
    }
    await world.close();
  }
  console.log("Real Codex, as a share of stock. A cache read weighs a tenth");
  console.log(
    tableOf([["Mode", "prune", "A failing test run", `${READS} reads of 14 KB`, "Batches"], ...rows], "llrrr"),
  );
};

const timePost = async (url: string, body: Buffer) => {
  const startMs = performance.now();
  const [reply] = await once(
    request(`${url}/responses`, { method: "POST", headers: { "thread-id": "one" } }).end(body),
    "response",
  );
  await reply.toArray();
  if (reply.statusCode !== 200) throw new Error(`${url} answered ${reply.statusCode}`);
  return performance.now() - startMs;
};

/** The built CLI, with a stand-in for Codex that only tells where the proxy listens. */
const overhead = async (prune: string) => {
  const upstream = createServer((incoming, response) => {
    const usage = { input_tokens: Math.round(Number(incoming.headers["content-length"]) / 4), output_tokens: 1 };
    incoming.resume().on("end", () => response.end(sseOf({ usage })));
  });
  await once(upstream.listen(0, "127.0.0.1"), "listening");
  const direct = `http://127.0.0.1:${(upstream.address() as any).port}/v1`;
  const world = await openWorld();
  const standIn = `#!/bin/sh\n[ "$1" = app-server ] && PATH="$REAL_PATH" exec codex "$@"\necho "$@"\nexec cat\n`;
  await world.write(
    { "bin/codex": standIn, ".local/state/trimtab/config.json": JSON.stringify({ prune }) },
    world.home,
  );
  chmodSync(join(world.home, "bin/codex"), 0o755);
  const env = { ...world.env, PATH: `${world.home}/bin:${world.env.PATH}`, REAL_PATH: world.env.PATH };
  const args = [CLI_FILE, "codex", "--", "-c", `model_providers.scripted.base_url="${direct}"`];
  const trimtab = spawn(process.execPath, args, { cwd: world.project, env, stdio: ["pipe", "pipe", "inherit"] });
  const url = /http:[\d./:]+\/[\da-f]{32}[^"]*/.exec(String((await once(trimtab.stdout, "data"))[0]))?.[0] as string;

  const bodyOf = (input: unknown[]) => Buffer.from(JSON.stringify({ model: MODES.code, input }));
  const opening = [prompt("Go on."), ...ran("code", "tests", "pytest -v", TEST_RUN, 1)];
  for (let file = 0; file <= 55; file++) await timePost(url, bodyOf([...opening, ...reads("code", 0, file)]));
  // Each request adds a result, mostly a short one, so that the thread is 1 MB on average.
  const history = [...opening, ...reads("code", 0, 55)];
  const [plain, added, megabytes] = [[], [], []] as number[][];
  const psOf = (field: string) =>
    execFileSync("ps", ["-o", `${field}=`, "-p", String(trimtab.pid)], { encoding: "utf8" });
  // 00:01:07
  const cpuSeconds = () =>
    psOf("time")
      .split(":")
      .reduce((sum, part) => sum * 60 + Number(part), 0);
  const cpuBefore = cpuSeconds();
  let bytes = 0;
  for (let at = 1; at <= REQUESTS; at++) {
    history.push(...ran("code", `new_${at}`, `cat new${at}.ts`, sourceOf(100 + at, at % 50 === 0 ? 14_000 : 200)));
    const body = bodyOf(history);
    bytes += body.length;
    plain.push(await timePost(direct, body));
    added.push((await timePost(url, body)) - (plain.at(-1) as number));
    if (at % 100 === 0) megabytes.push(Number(psOf("rss")) / 1024);
  }
  const cpuMs = ((cpuSeconds() - cpuBefore) * 1000) / REQUESTS;
  trimtab.stdin.end();
  await once(trimtab, "exit");
  await world.close();
  upstream.close().closeAllConnections();
  const rankOf = (times: number[], share: number) =>
    times.toSorted((a, b) => a - b)[Math.floor(times.length * share)].toFixed(1);
  return [
    prune,
    countOf(Math.round(bytes / REQUESTS)),
    rankOf(plain, 0.5),
    rankOf(added, 0.5),
    rankOf(added, 0.95),
    cpuMs.toFixed(0),
    megabytes.map(Math.round).join(" "),
  ];
};

export async function bench() {
  const rows = [await overhead("safe"), await overhead("off")];
  console.log(`${REQUESTS} requests, each sent straight to a mock and then through the proxy`);
  console.log(
    `${tableOf([["prune", "Mean bytes", "Straight, ms", "Added, median", "Added, 95th", "CPU ms", "MB after each 100"], ...rows], "lrrrrrl")}\n`,
  );
  await start();
  await threads();
}
